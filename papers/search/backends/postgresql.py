"""Index papers in PostgreSQL: a tsvector of our own tokens for each, under a GIN index."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from itertools import accumulate, combinations
from math import prod

from django.db import connection
from django.db.models.expressions import RawSQL

from papers.search.backends.base import Hit, Lookup
from papers.search.documents import Document
from papers.search.expressions import AllOf, AnyOf, Expression, Phrase
from papers.search.lexicon import Lexicon, Word

# GIN finds papers quickly, but each must be read to be weighed. So many are aimed at, and at most.
WEIGHED = 1_000
MOST_WEIGHED = 20_000
# GIN tests the whole condition at each use of each word, so a long one needs few uses.
FEW_USES = 75_000
IN_LARGER_SETS = 8


class PostgreSQLBackend:
    def store(self, documents: Sequence[Document]) -> None:
        rows = ", ".join(["(%s, %s, %s::tsvector)"] * len(documents))
        values: list[int | str] = []
        for document in documents:
            values += [document.paper_id, document.day.toordinal(), _vector(document)]
        with connection.cursor() as cursor:
            cursor.execute(
                f"""
                INSERT INTO papers_search (paper_id, ordinal, tokens) VALUES {rows}
                ON CONFLICT (paper_id)
                DO UPDATE SET ordinal = excluded.ordinal, tokens = excluded.tokens
                """,
                values,
            )

    def find(self, lookup: Lookup) -> list[Hit]:
        among, among_params = lookup.among_sql("entry.paper_id")
        # For a common word, the planner goes back through the index of days until it has enough.
        # Otherwise GIN yields every match, so none reads its paper until the newest are known.
        sql = f"""
            SELECT paper_id, ordinal FROM (
                SELECT paper_id, ordinal FROM papers_search entry
                WHERE tokens @@ %s::tsquery AND ordinal BETWEEN %s AND %s
                    AND {among} AND paper_id NOT IN (SELECT id FROM papers_paper WHERE hidden)
                ORDER BY ordinal DESC, paper_id DESC LIMIT %s
            ) found
            WHERE EXISTS (SELECT 1 FROM papers_paper WHERE id = paper_id)
            ORDER BY ordinal DESC, paper_id DESC
        """
        days = lookup.since.toordinal(), lookup.until.toordinal()
        params: list[int | str] = [
            _write(lookup.expression),
            *days,
            *among_params,
            lookup.limit,
        ]
        with connection.cursor() as cursor:
            cursor.execute(sql, params)
            return list(map(Hit._make, cursor.fetchall()))

    def find_sharing(self, words: Sequence[Word], lookup: Lookup) -> dict[int, float]:
        among, among_params = lookup.among_sql("paper_id")
        total = " + ".join(f"{w.weight}::float * (tokens @@ %s::tsquery)::int" for w in words)
        # The subquery hides the words from the planner, which would read the whole table.
        sql = f"""
            SELECT paper_id, total FROM (
                SELECT paper_id, {total} AS total FROM papers_search
                WHERE tokens @@ (SELECT %s::tsquery) AND ordinal BETWEEN %s AND %s AND {among}
                LIMIT {MOST_WEIGHED}
            ) weighed
            ORDER BY total DESC, paper_id DESC LIMIT %s
        """
        each = [_write(word.expression) for word in words]
        days = lookup.since.toordinal(), lookup.until.toordinal()
        found: dict[int, float] = {}
        papers = max(Lexicon([]).size, 1)
        sets, share = _list_sets(words, papers), WEIGHED / papers
        with connection.cursor() as cursor:
            while True:
                likeliest = [together for so_far, together in sets if so_far <= share]
                if likeliest:
                    match = _write(lookup.requiring(_match_any(likeliest)))
                    cursor.execute(sql, [*each, match, *days, *among_params, lookup.limit])
                    found = dict(cursor.fetchall())
                if len(likeliest) == len(sets) or len(found) == lookup.limit:
                    return found
                share *= 8

    def find_day_beyond(self, lookup: Lookup) -> date | None:
        sql = """
            SELECT ordinal FROM papers_search
            WHERE tokens @@ %s::tsquery AND ordinal BETWEEN %s AND %s
            ORDER BY ordinal DESC LIMIT 1 OFFSET %s
        """
        days = lookup.since.toordinal(), lookup.until.toordinal()
        with connection.cursor() as cursor:
            cursor.execute(sql, [_write(lookup.expression), *days, lookup.limit])
            row = cursor.fetchone()
        return date.fromordinal(row[0]) if row else None

    def select_ids(self, expression: Expression, since: date, until: date) -> RawSQL:
        sql = """
            SELECT paper_id FROM papers_search
            WHERE tokens @@ %s::tsquery AND ordinal BETWEEN %s AND %s
        """
        return RawSQL(sql, [_write(expression), since.toordinal(), until.toordinal()])

    def count_by_day(self, expression: Expression, without: Collection[int]) -> dict[date, int]:
        sql = """
            SELECT ordinal, count(*) FROM papers_search
            WHERE tokens @@ %s::tsquery AND paper_id <> ALL(%s::bigint[]) GROUP BY ordinal
        """
        with connection.cursor() as cursor:
            cursor.execute(sql, [_write(expression), list(without)])
            return {date.fromordinal(day): papers for day, papers in cursor.fetchall()}

    def clear(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute("TRUNCATE papers_search")


def _list_sets(words: Sequence[Word], papers: int) -> list[tuple[float, tuple[Word, ...]]]:
    """List small sets of words, the rarest first, with the share of papers that match so far."""
    words = sorted(words, key=lambda word: word.share)
    sets = [each for size in (1, 2) for each in combinations(words, size)]
    if sum(word.share for word in words) * papers <= FEW_USES:
        sets += [each for size in (3, 4) for each in combinations(words[:IN_LARGER_SETS], size)]
    shares = {each: prod(word.share for word in each) for each in sets}
    sets.sort(key=shares.__getitem__)
    return list(zip(accumulate(shares[each] for each in sets), sets, strict=True))


def _match_any(sets: Sequence[tuple[Word, ...]]) -> AnyOf:
    """Match all the words of any set. Sets that start alike share a branch, which saves work."""
    rests = defaultdict(list)
    for first, *rest in sets:
        rests[first].append(tuple(rest))
    return AnyOf(
        tuple(
            first.expression if () in others else AllOf((first.expression, _match_any(others)))
            for first, others in rests.items()
        )
    )


def _vector(document: Document) -> str:
    """Write a tsvector. Authors come last, as positions stop at 16,383 and they may pass that."""
    lexemes = [f"'{label}'" for label in document.labels.split()]
    start = 1
    for text, weight in [
        (document.title, "A"),
        (document.title_labels, ""),
        (document.abstract, "C"),
        (document.comments, ""),
        (document.authors, "B"),
    ]:
        tokens = text.split()
        lexemes += [f"'{token}':{at}{weight}" for at, token in enumerate(tokens, start)]
        start += len(tokens) + 1
    return " ".join(lexemes)


def _quote(token: str) -> str:
    return "'{}'".format(token.replace("\\", "\\\\").replace("'", "''"))


def _write(expression: Expression) -> str:
    match expression:
        case Phrase(tokens, is_prefix, in_prose, in_abstract):
            *head, last = tokens
            weights = "AC" if in_prose else "C" * in_abstract
            lexemes = [f"{_quote(token)}:{weights}" for token in head]
            lexemes.append(f"{_quote(last)}:{'*' * is_prefix}{weights}")
            return f"({' <-> '.join(lexeme.removesuffix(':') for lexeme in lexemes)})"
        case AnyOf(parts):
            return f"({' | '.join(map(_write, parts))})"
        case AllOf(parts, without):
            return f"({' & '.join([*map(_write, parts), *(f'!{_write(p)}' for p in without)])})"
