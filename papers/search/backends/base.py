"""Define what each database's search index must provide."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, Protocol

from django.core.exceptions import EmptyResultSet
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from papers.models import Paper
from papers.search.documents import Document
from papers.search.expressions import EVERY_PAPER, AllOf, Expression
from papers.search.lexicon import Word


@dataclass(frozen=True)
class Lookup:
    """A request for the newest visible papers that match."""

    expression: Expression
    since: date
    until: date
    limit: int
    among: QuerySet[Paper] | None = None

    def requiring(self, part: Expression) -> Expression:
        """Return this lookup's expression with one more condition."""
        whole = self.expression
        whole = whole if isinstance(whole, AllOf) else AllOf((whole,))
        others = (other for other in whole.parts if other != EVERY_PAPER)
        return AllOf((part, *others), whole.without)

    def among_sql(self, column: str) -> tuple[str, Sequence[Any]]:
        if self.among is None:
            return "TRUE", ()
        try:
            sql, params = self.among.order_by().values("pk").query.sql_with_params()
        except EmptyResultSet:
            return "FALSE", ()
        return f"{column} IN ({sql})", params


class Hit(NamedTuple):
    paper_id: int
    ordinal: int  # Of its listing day.


class Backend(Protocol):
    def store(self, documents: Sequence[Document]) -> None:
        """Add papers, or replace what is held for them."""

    def find(self, lookup: Lookup) -> list[Hit]:
        """Return the matches, newest first."""

    def find_sharing(self, words: Sequence[Word], lookup: Lookup) -> dict[int, float]:
        """Of a lookup's matches, find those with most of some words, and sum their weights.

        Hidden papers are included: leave them out when loading.
        """

    def find_day_beyond(self, lookup: Lookup) -> date | None:
        """Return the day of the first match past the limit, from the index alone."""

    def select_ids(self, expression: Expression, since: date, until: date) -> RawSQL:
        """Return a subquery for the id of every paper that matches, hidden or not."""

    def count_by_day(self, expression: Expression, without: Collection[int]) -> dict[date, int]:
        """Count each day's matches but for some papers, from the index alone."""

    def clear(self) -> None: ...
