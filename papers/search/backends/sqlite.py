"""Index papers in SQLite, in an FTS5 table that holds no copy of the text.

A row's id is its paper's listing day and then the id of its entry in `papers_search_entry`. FTS5
reads matches in the order of their ids, so it finds the newest without reading the rest.
"""

import zlib
from collections.abc import Collection, Sequence
from datetime import date

import numpy as np
from django.db import connection
from django.db.models.expressions import RawSQL

from papers.models import Paper
from papers.search.backends.base import Hit, Lookup
from papers.search.documents import SOURCE_FIELDS, Document, build_document
from papers.search.expressions import AllOf, AnyOf, Expression, Phrase
from papers.search.lexicon import Word

ENTRY_BITS = 32
LAST_ENTRY = 2**ENTRY_BITS - 1
COLUMNS = "rowid, title, abstract, comments, authors, labels"


class SQLiteBackend:
    def store(self, documents: Sequence[Document]) -> None:
        held = self._entries(documents)
        checksums = {document.paper_id: _checksum(document) for document in documents}
        changed = [
            d for d in documents if held.get(d.paper_id, (0, -1))[1] != checksums[d.paper_id]
        ]
        kept = self._erase({d.paper_id: held[d.paper_id] for d in changed if d.paper_id in held})
        with connection.cursor() as cursor:
            cursor.executemany(
                "REPLACE INTO papers_search_entry (id, paper_id, checksum) VALUES (%s, %s, %s)",
                [(kept.get(d.paper_id), d.paper_id, checksums[d.paper_id]) for d in changed],
            )
            entries = self._entries(changed)
            cursor.executemany(
                f"INSERT INTO papers_search ({COLUMNS}) VALUES (%s, %s, %s, %s, %s, %s)",
                sorted(_row(document, entries[document.paper_id][0]) for document in changed),
            )

    def find(self, lookup: Lookup) -> list[Hit]:
        # CROSS JOIN and the unary plus keep the index as the outer loop.
        among, among_params = lookup.among_sql("+entry.paper_id")
        sql = f"""
            SELECT entry.paper_id, papers_search.rowid >> {ENTRY_BITS}
            FROM papers_search
            CROSS JOIN papers_search_entry entry ON entry.id = papers_search.rowid & {LAST_ENTRY}
            CROSS JOIN papers_paper paper ON paper.id = entry.paper_id
            WHERE papers_search MATCH %s AND papers_search.rowid BETWEEN %s AND %s
                AND {among} AND NOT paper.hidden
            ORDER BY papers_search.rowid DESC LIMIT %s
        """
        days = _row_id(lookup.since, 0), _row_id(lookup.until, LAST_ENTRY)
        with connection.cursor() as cursor:
            cursor.execute(sql, [_write(lookup.expression), *days, *among_params, lookup.limit])
            return list(map(Hit._make, cursor.fetchall()))

    def find_sharing(self, words: Sequence[Word], lookup: Lookup) -> dict[int, float]:
        # Each word's entries come as one text, since making rows would take most of the time.
        among, among_params = lookup.among_sql("paper_id")
        if lookup.among is not None:
            among = f"rowid & {LAST_ENTRY} IN (SELECT id FROM papers_search_entry WHERE {among})"
        sql = f"""
            SELECT coalesce(group_concat(rowid & {LAST_ENTRY}), '') FROM papers_search
            WHERE papers_search MATCH %s AND rowid BETWEEN %s AND %s AND {among}
        """
        days = _row_id(lookup.since, 0), _row_id(lookup.until, LAST_ENTRY)
        with connection.cursor() as cursor:
            lists = []
            for word in words:
                match = _write(lookup.requiring(word.expression))
                cursor.execute(sql, [match, *days, *among_params])
                lists.append(np.fromstring(cursor.fetchone()[0], np.int64, sep=","))
            weights = np.repeat([word.weight for word in words], list(map(len, lists)))
            totals = np.bincount(np.concatenate(lists), weights)
            found = np.flatnonzero(totals)
            best = found[np.argsort(totals[found], kind="stable")[-lookup.limit :]].tolist()
            cursor.execute(
                "SELECT paper_id, id FROM papers_search_entry "
                f"WHERE id IN ({', '.join(map(str, best))})"
            )
            return {paper_id: float(totals[entry]) for paper_id, entry in cursor.fetchall()}

    def find_day_beyond(self, lookup: Lookup) -> date | None:
        sql = f"""
            SELECT rowid >> {ENTRY_BITS} FROM papers_search
            WHERE papers_search MATCH %s AND rowid BETWEEN %s AND %s
            ORDER BY rowid DESC LIMIT 1 OFFSET %s
        """
        days = _row_id(lookup.since, 0), _row_id(lookup.until, LAST_ENTRY)
        with connection.cursor() as cursor:
            cursor.execute(sql, [_write(lookup.expression), *days, lookup.limit])
            row = cursor.fetchone()
        return date.fromordinal(row[0]) if row else None

    def select_ids(self, expression: Expression, since: date, until: date) -> RawSQL:
        sql = f"""
            SELECT entry.paper_id FROM papers_search
            CROSS JOIN papers_search_entry entry ON entry.id = papers_search.rowid & {LAST_ENTRY}
            WHERE papers_search MATCH %s AND papers_search.rowid BETWEEN %s AND %s
        """
        return RawSQL(sql, [_write(expression), _row_id(since, 0), _row_id(until, LAST_ENTRY)])

    def count_by_day(self, expression: Expression, without: Collection[int]) -> dict[date, int]:
        sql = f"""
            SELECT papers_search.rowid >> {ENTRY_BITS}, count(*) FROM papers_search
            CROSS JOIN papers_search_entry entry ON entry.id = papers_search.rowid & {LAST_ENTRY}
            WHERE papers_search MATCH %s AND entry.paper_id NOT IN ({", ".join(map(str, without))})
            GROUP BY 1
        """
        with connection.cursor() as cursor:
            cursor.execute(sql, [_write(expression)])
            return {date.fromordinal(day): papers for day, papers in cursor.fetchall()}

    def clear(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO papers_search (papers_search) VALUES ('delete-all')")
            cursor.execute("DELETE FROM papers_search_entry")

    def _entries(self, documents: Sequence[Document]) -> dict[int, tuple[int, int]]:
        """Return each indexed paper's entry id and checksum."""
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT paper_id, id, checksum FROM papers_search_entry "
                f"WHERE paper_id IN ({', '.join(['%s'] * len(documents))})",
                [document.paper_id for document in documents],
            )
            return {paper_id: (entry, checksum) for paper_id, entry, checksum in cursor.fetchall()}

    def _erase(self, entries: dict[int, tuple[int, int]]) -> dict[int, int]:
        """Take papers out of the index, and return the entry ids that are free to use again.

        FTS5 must be told the very tokens that it was given, or it is corrupted. If the stored
        paper no longer yields those, its row stays, and is never found once it has no entry.
        """
        stored = map(build_document, Paper.objects.filter(pk__in=entries).only(*SOURCE_FIELDS))
        intact = [old for old in stored if _checksum(old) == entries[old.paper_id][1]]
        with connection.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO papers_search (papers_search, {COLUMNS}) "
                "VALUES ('delete', %s, %s, %s, %s, %s, %s)",
                sorted(_row(old, entries[old.paper_id][0]) for old in intact),
            )
        return {old.paper_id: entries[old.paper_id][0] for old in intact}


def _row_id(day: date, entry: int) -> int:
    return day.toordinal() << ENTRY_BITS | entry


def _row(document: Document, entry: int) -> tuple[int, str, str, str, str, str]:
    return (
        _row_id(document.day, entry),
        document.title,
        document.abstract,
        document.comments,
        document.authors,
        f"{document.title_labels} {document.labels}",
    )


def _checksum(document: Document) -> int:
    return zlib.crc32("\n".join(map(str, document)).encode())


def _write(expression: Expression) -> str:
    match expression:
        case Phrase(tokens, is_prefix, in_prose, in_abstract) if in_prose or in_abstract:
            columns = "title abstract" if in_prose else "abstract"
            return f"({{{columns}}} : {_write(Phrase(tokens, is_prefix))})"
        case Phrase(tokens, is_prefix):
            words = " ".join(tokens).replace('"', '""')
            return f'"{words}"{" *" * is_prefix}'
        case AnyOf(parts):
            return f"({' OR '.join(map(_write, parts))})"
        case AllOf(parts, without):
            wanted = f"({' AND '.join(map(_write, parts))})"
            return f"({wanted} NOT {_write(AnyOf(without))})" if without else wanted
