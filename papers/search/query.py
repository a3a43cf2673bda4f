"""Read what a reader types. Any text at all is a query; what cannot be used is explained."""

import calendar
import re
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Literal

from papers.catalogue.taxonomy import current_taxonomy
from papers.search.tokens import tokenise
from papers.typesetting import typeset_line

MAX_LENGTH = 500
MAX_WORDS = 40
MIN_PREFIX = 3
MAX_PREFIXES = 2  # Each reads the list of every word that begins with it.

Field = Literal["", "title", "author", "cat"]
_FIELDS: dict[str, Field] = {
    "": "",
    "title": "title",
    "ti": "title",
    "author": "author",
    "au": "author",
    "cat": "cat",
    "category": "cat",
}
_DATE_FIELDS = ("date", "since", "until", "after", "before")

# A backslash takes the next character with it, since TeX writes an umlaut with a quotation mark.
_TERM = re.compile(
    rf"""
    \(* (?P<minus> - )?
    (?: (?P<field> {"|".join(filter(None, [*_FIELDS, *_DATE_FIELDS]))} ) : \s? )?
    (?: " (?P<quoted> (?: \\. | [^"] )* ) "?
      | (?P<bare> (?: \$[^$"]*\$ | \\. | [^\s"] )+ )
    )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_PERIOD = re.compile(r"([12]\d{3})(?:-(\d\d?)(?:-(\d\d?))?)?", re.ASCII)
_TEX = re.compile(r"[\\${^_]")
_QUOTES = str.maketrans(dict.fromkeys("“”„", '"'))


class QueryError(ValueError):
    """Tells a reader why a search cannot be saved."""


@dataclass(frozen=True)
class Term:
    """A word, a phrase, a name or a category's code."""

    field: Field
    text: str
    tokens: tuple[str, ...]
    is_quoted: bool = False

    @classmethod
    def for_category(cls, code: str) -> "Term":
        return cls("cat", code, (code,))

    @property
    def is_prefix(self) -> bool:
        if self.is_quoted or self.field not in ("", "title") or not self.text.endswith("*"):
            return False
        return len(self.tokens[-1]) >= MIN_PREFIX

    def __str__(self) -> str:
        text = f'"{self.text}"' if self.is_quoted else self.text
        return f"{self.field}:{text}" if self.field else text


@dataclass
class Query:
    """A search. A match has a term of every clause, no excluded term, and a day in range."""

    clauses: list[list[Term]] = field(default_factory=list)
    excluded: list[Term] = field(default_factory=list)
    since: date = date.min
    until: date = date.max
    problems: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.clauses or self.excluded or self._dates())

    def __str__(self) -> str:
        clauses = [" OR ".join(map(str, clause)) for clause in self.clauses]
        return " ".join([*clauses, *(f"-{term}" for term in self.excluded), *self._dates()])

    @property
    def terms(self) -> list[Term]:
        return [term for clause in self.clauses for term in clause]

    @property
    def prefixes(self) -> int:
        return sum(term.is_prefix for term in (*self.terms, *self.excluded))

    def narrow(self, since: date | None = None, until: date | None = None) -> None:
        self.since = max(self.since, since or date.min)
        self.until = min(self.until, until or date.max)

    def completed(self) -> "Query | None":
        """Return this query with its last word taken as a prefix, if it can be."""
        if not self.clauses or self.prefixes:
            return None
        last = self.clauses[-1][-1]
        prefix = replace(last, text=f"{last.text}*")
        clauses = [*self.clauses[:-1], [*self.clauses[-1][:-1], prefix]]
        return replace(self, clauses=clauses) if prefix.is_prefix else None

    def _dates(self) -> list[str]:
        bounds = [("since", self.since, date.min), ("until", self.until, date.max)]
        return [f"{name}:{day}" for name, day, unbounded in bounds if day != unbounded]


def parse_query(text: str) -> Query:
    query = Query()
    if len(text) > MAX_LENGTH:
        query.problems.append(f"Only the first {MAX_LENGTH} characters of a search are used.")
    text = "".join(c if c.isprintable() else " " for c in text[:MAX_LENGTH]).translate(_QUOTES)
    operator, room = "", MAX_WORDS
    for match in _TERM.finditer(" ".join(text.split())):
        if match[0] in ("AND", "OR", "NOT"):
            operator = match[0]
            continue
        if (match["field"] or "").lower() in _DATE_FIELDS:
            _read_dates(match["field"].lower(), match["bare"] or match["quoted"], query)
        elif term := _read_term(match, query):
            room -= len(term.tokens)
            if room < 0:
                query.problems.append(f"Only the first {MAX_WORDS} words of a search are used.")
                if query.clauses or query.excluded:
                    break
                term = replace(term, tokens=term.tokens[:MAX_WORDS])
            if term.is_prefix and query.prefixes >= MAX_PREFIXES:
                query.problems.append(f"Only {MAX_PREFIXES} words of a search can end in *.")
                term = replace(term, text=term.text.rstrip("*"))
            if match["minus"] or operator == "NOT":
                query.excluded.append(term)
            elif operator == "OR" and query.clauses:
                query.clauses[-1].append(term)
            else:
                query.clauses.append([term])
        operator = ""
    query.problems = list(dict.fromkeys(query.problems))
    return query


def clean_query(text: str) -> str:
    """Return the standard spelling of a search to be saved. Raise `QueryError` if it is faulty."""
    query = parse_query(text)
    if query.problems:
        raise QueryError(query.problems[0])
    if not query.clauses:
        raise QueryError("A search needs a word, an author or a category to look for.")
    cleaned = str(query)
    if len(cleaned) > MAX_LENGTH:
        raise QueryError(f"Written out in full, this search has over {MAX_LENGTH} characters.")
    if parse_query(cleaned) != query:
        raise QueryError("This search has a stray backslash or dollar sign.")
    return cleaned


def _read_term(match: re.Match[str], query: Query) -> Term | None:
    kind = _FIELDS[(match["field"] or "").lower()]
    text = (match["bare"] or match["quoted"]).strip()
    if kind == "cat":
        code = text.strip("(),").removesuffix("*").removesuffix(".")
        subject = current_taxonomy().find(code)
        if subject is None:
            query.problems.append(f"arXiv has no archive or category “{code}”.")
        return Term.for_category(subject.code if subject else code)
    plain = typeset_line(text, links=False).text if _TEX.search(text) else text
    tokens = tuple(tokenise(plain))
    return Term(kind, text, tokens, match["bare"] is None) if tokens else None


def _read_dates(name: str, text: str, query: Query) -> None:
    try:
        if name == "date" and ".." in text:
            first, _, last = text.partition("..")
            query.narrow(_period(first)[0] if first else None, _period(last)[1] if last else None)
            return
        start, end = _period(text)
    except ValueError:
        query.problems.append(f"“{text}” is not a date. Write 2026-08-14, 2026-08 or 2026.")
        return
    query.narrow(
        {"date": start, "since": start, "after": end + timedelta(1)}.get(name),
        {"date": end, "until": end, "before": start - timedelta(1)}.get(name),
    )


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
