"""Read what a reader types. Any text at all is a query; what cannot be used is explained."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from papers.catalogue.taxonomy import current_taxonomy
from papers.search.pasting import CITED_NAME, drop_tags, find_pasted_id
from papers.search.query import Field, Query, QueryError, Term
from papers.search.tokens import tokenise
from papers.typesetting import typeset_line

MAX_LENGTH = 500
MAX_WORDS = 40
MAX_PREFIXES = 2  # Each reads the list of every word that begins with it.
MAX_DEPTH = 5

_FIELDS: dict[str, Field] = {
    "all": "all",
    "title": "title",
    "ti": "title",
    "abs": "abs",
    "abstract": "abs",
    "author": "author",
    "au": "author",
    "cat": "cat",
    "category": "cat",
}
_DATE_FIELDS = ("date", "since", "until", "after", "before")

# A backslash takes the next character with it, since TeX writes an umlaut with a quotation mark.
_PIECE = re.compile(
    rf"""
      (?-i: (?P<operator> ANDNOT | AND | OR | NOT ) ) (?! [^\s("] )
    | (?P<close> \) )
    | (?P<minus> - )?
      (?a: (?P<field> {"|".join([*_FIELDS, *_DATE_FIELDS])} ) : \s? )?
      (?: (?P<open> \( ) (?! [^\s()]* \) \S*? \w )  # But not in "(2+1)-dimensional".
        | " (?P<quoted> (?: \\. | [^"] )* ) "?
        | (?P<cited> {CITED_NAME} )
        | (?P<bare> (?: \$[^$"]*\$ | \\. | \( [^\s()"]* \) | [^\s")] | \) (?=[^\s")]*\w) )+ )
      )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PLUS_FOR_SPACE = re.compile(r"\+(ANDNOT|AND|OR)\+")  # As in an address of arXiv's API.
_PERIOD = re.compile(r"([12]\d{3})(?:-(\d\d?)(?:-(\d\d?))?)?", re.ASCII)
_TEX = re.compile(r"[\\${^_]")
_QUOTES = str.maketrans(dict.fromkeys("“”„", '"'))


def parse_query(text: str) -> Query:
    return _Parser(text).read()


def clean_query(text: str) -> str:
    """Return the standard spelling of a search to be saved. Raise `QueryError` if it is faulty."""
    if arxiv_id := find_pasted_id(text):
        return f"arXiv:{arxiv_id}"
    query = parse_query(text)
    if query.problems:
        raise QueryError(query.problems[0])
    if not query.terms:
        raise QueryError("A search needs a word, an author or a category to look for.")
    cleaned = str(query)
    if len(cleaned) > MAX_LENGTH:
        raise QueryError(f"Written out in full, this search has over {MAX_LENGTH} characters.")
    if parse_query(cleaned) != query:
        raise QueryError("This search has a stray backslash, bracket or dollar sign.")
    return cleaned


class _Parser:
    """Read one search, keeping count of what it may hold only so much of."""

    def __init__(self, text: str) -> None:
        self.query = Query()
        self.words = self.prefixes = 0
        if len(text) > MAX_LENGTH:
            self._note(f"Only the first {MAX_LENGTH} characters of a search are used.")
        text = _PLUS_FOR_SPACE.sub(r" \1 ", drop_tags(text[:MAX_LENGTH]))
        text = "".join(c if c.isprintable() else " " for c in text).translate(_QUOTES)
        self.pieces: Iterator[re.Match[str]] = _PIECE.finditer(" ".join(text.split()))

    def read(self) -> Query:
        return self._read_into(self.query, "", depth=0)

    def _read_into(self, group: Query, outer_field: str, depth: int) -> Query:
        """Read up to the bracket that closes a group, or to the end."""
        operator = ""
        for piece in self.pieces:
            if piece["close"] and depth:
                break
            if piece["operator"]:
                operator = piece["operator"]
                continue
            parts = self._read_parts(piece, (piece["field"] or outer_field).lower(), depth)
            if piece["minus"] or operator.endswith("NOT"):
                group.excluded += parts
            elif operator == "OR" and group.clauses:
                group.clauses[-1] += parts
            elif parts:
                group.clauses.append(parts)
            operator = ""
        _drop_needless_brackets(group)
        return group

    def _read_parts(self, piece: re.Match[str], field: str, depth: int) -> list[Term | Query]:
        """Return the alternatives that a piece stands for: none, a term, or what it opens."""
        if piece["close"] or self.words > MAX_WORDS:
            return []
        if piece["open"] and depth == MAX_DEPTH:
            self._note(f"Brackets can go only {MAX_DEPTH} deep.")
            return []
        if piece["open"]:
            inner = self._read_into(Query(), field, depth + 1)
            if len(inner.clauses) == 1 and not inner.excluded:
                return inner.clauses[0]
            return [inner] if inner else []
        text = (piece["bare"] or piece["cited"] or piece["quoted"]).strip()
        if field in _DATE_FIELDS:
            self._read_dates(field, text)
            return []
        if _FIELDS.get(field) == "cat":
            return self._keep_within_limits(self._read_category(text))
        plain = typeset_line(text, links=False).text if _TEX.search(text) else text
        tokens, is_quoted = tuple(tokenise(plain)), piece["quoted"] is not None
        term = Term(_FIELDS.get(field, ""), text, tokens, is_quoted, piece["name"] or "")
        return self._keep_within_limits(term) if tokens else []

    def _keep_within_limits(self, term: Term) -> list[Term | Query]:
        is_first = not self.words
        self.words += len(term.tokens)
        if self.words > MAX_WORDS:
            self._note(f"Only the first {MAX_WORDS} words of a search are used.")
            return [replace(term, tokens=term.tokens[:MAX_WORDS])] if is_first else []
        self.prefixes += term.is_prefix
        if term.is_prefix and self.prefixes > MAX_PREFIXES:
            self._note(f"Only {MAX_PREFIXES} words of a search can end in *.")
            return [replace(term, text=term.text.rstrip("*"))]
        return [term]

    def _read_category(self, text: str) -> Term:
        code = text.strip("(),").removesuffix("*").removesuffix(".")
        subject = current_taxonomy().find(code)
        if subject is None:
            self._note(f"arXiv has no archive or category “{code}”.")
        return Term.for_category(subject.code if subject else code)

    def _read_dates(self, name: str, text: str) -> None:
        try:
            if name == "date" and ".." in text:
                first, _, last = text.partition("..")
                since, until = first and _period(first)[0], last and _period(last)[1]
                self.query.narrow(since or None, until or None)
                return
            start, end = _period(text)
        except ValueError:
            self._note(f"“{text}” is not a date. Write 2026-08-14, 2026-08 or 2026.")
            return
        self.query.narrow(
            {"date": start, "since": start, "after": end + timedelta(1)}.get(name),
            {"date": end, "until": end, "before": start - timedelta(1)}.get(name),
        )

    def _note(self, problem: str) -> None:
        if problem not in self.query.problems:
            self.query.problems.append(problem)


def _drop_needless_brackets(group: Query) -> None:
    """Read "a (b c)" as "a b c"."""
    clauses, group.clauses = group.clauses, []
    for clause in clauses:
        match clause:
            case [Query() as inner]:
                group.clauses += inner.clauses
                group.excluded += inner.excluded
            case _:
                group.clauses.append(clause)


def _period(text: str) -> tuple[date, date]:
    """Return the first and last day of a year, a month or a day."""
    match = _PERIOD.fullmatch(text)
    if not match:
        raise ValueError(text)
    year, month, day = match.groups()
    start = date(int(year), int(month or 1), int(day or 1))
    last_month = int(month or 12)
    last_day = int(day or calendar.monthrange(start.year, last_month)[1])
    return start, date(start.year, last_month, last_day)
