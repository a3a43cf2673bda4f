"""Describe a search: its terms, its brackets and its days."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

MIN_PREFIX = 3

Field = Literal["", "all", "title", "abs", "author", "cat"]


class QueryError(ValueError):
    """A search cannot be saved. The message tells the reader why."""


@dataclass(frozen=True)
class Term:
    """A word, a phrase, a name or a category's code."""

    field: Field
    text: str
    tokens: tuple[str, ...]
    is_quoted: bool = False
    name: str = ""  # The author that it may be, if it is written as one is cited.

    @classmethod
    def for_category(cls, code: str) -> "Term":
        return cls("cat", code, (code,))

    @property
    def is_prefix(self) -> bool:
        if self.is_quoted or self.field in ("author", "cat") or not self.text.endswith("*"):
            return False
        return len(self.tokens[-1]) >= MIN_PREFIX

    def __str__(self) -> str:
        text = f'"{self.text}"' if self.is_quoted else self.text
        return f"{self.field}:{text}" if self.field else text


@dataclass
class Query:
    """A search. A match has a part of every clause, no excluded part, and a day in range.

    A part is a term, or another query in brackets.
    """

    clauses: list[list["Term | Query"]] = field(default_factory=list)
    excluded: list["Term | Query"] = field(default_factory=list)
    since: date = date.min
    until: date = date.max
    problems: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.clauses or self.excluded or self._dates())

    def __str__(self) -> str:
        clauses = [" OR ".join(map(_write, clause)) for clause in self.clauses]
        return " ".join([*clauses, *(f"-{_write(part)}" for part in self.excluded), *self._dates()])

    @property
    def terms(self) -> list[Term]:
        """List the terms that are sought, in brackets or not."""
        parts = (part for clause in self.clauses for part in clause)
        return [t for part in parts for t in (part.terms if isinstance(part, Query) else [part])]

    def narrow(self, since: date | None = None, until: date | None = None) -> None:
        self.since = max(self.since, since or date.min)
        self.until = min(self.until, until or date.max)

    def keep_to(self, categories: Iterable[str]) -> None:
        """Ask also for one of some categories or archives, if any is given."""
        if clause := list[Term | Query](map(Term.for_category, categories)):
            self.clauses.append(clause)

    def _dates(self) -> list[str]:
        bounds = [("since", self.since, date.min), ("until", self.until, date.max)]
        return [f"{name}:{day}" for name, day, unbounded in bounds if day != unbounded]


def _write(part: Term | Query) -> str:
    return f"({part})" if isinstance(part, Query) else str(part)
