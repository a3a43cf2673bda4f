"""Page back through the listing days of a category, an archive or all of arXiv."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from django.core.cache import cache
from django.db.models import (
    BooleanField,
    Count,
    Exists,
    ExpressionWrapper,
    Max,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
)

from papers.lib.responses import digest
from papers.models import CacheVersion, Category, DaySource, Filing, Listing, Paper, Term
from papers.models.papers import PaperQuerySet

CACHE_SECONDS = 600
PAGE = 50
# A page ends with a whole day, rather than part of the next, once it has this many papers.
ENOUGH = 25


@dataclass(frozen=True)
class Position:
    day: date
    skip: int = 0


@dataclass(frozen=True)
class Day:
    day: date
    papers: list[Paper]
    total: int
    skipped: int
    status: str  # Blank if we hold no listing, and the papers have this day by estimate.

    @property
    def last(self) -> int:
        return self.skipped + len(self.papers)

    @property
    def revisions(self) -> list[tuple[str, int]]:
        """List each paper's id and revision, which is all that its card takes from it."""
        return [(paper.arxiv_id, paper.revision) for paper in self.papers]


@dataclass(frozen=True)
class Page:
    days: list[Day]
    older: Position | None
    newer: Position | None


def listing_versions() -> list[str]:
    """Return the cache versions of all that a list of papers shows: papers, words, categories."""
    names = (CacheVersion.CONTENT, Term.VERSION_NAME, Category.VERSION_NAME)
    return list(map(CacheVersion.objects.recall, names))


class ListingPager:
    """The papers of some categories, or of all if none is given: newest day first."""

    def __init__(self, categories: Collection[str] = (), *, cross_lists: bool = True) -> None:
        self.categories = categories
        self.is_primary = Q(primary_category__in=categories)
        self.cross_lists = cross_lists or not categories

    def between(self, first: date, last: date) -> PaperQuerySet:
        papers = Paper.objects.visible()
        if not self.categories:
            return papers.filter(listed_on__range=(first, last))
        filings = self._filings(category__in=self.categories, listed_on__range=(first, last))
        return papers.filter(pk__in=filings.values("paper"))

    def page(self, start: Position, *, size: int = PAGE, one_day: bool = False) -> Page:
        """Return the papers from a position on. As on arXiv, each day ends with its cross-lists."""
        asked = (sorted(self.categories), self.cross_lists, start, size, one_day)
        key = f"listing:{CacheVersion.objects.recall(CacheVersion.CONTENT)}:{digest(asked)}"
        page: Page | None = cache.get(key)
        if page is None:
            page = self._read_page(start, size, one_day)
            cache.set(key, page, CACHE_SECONDS)
        return page

    def _read_page(self, start: Position, size: int, one_day: bool) -> Page:
        first = start.day if one_day else self._reach_back(start.day, start.skip + size)
        papers = self.between(first, start.day)
        # A paper whose day is only an estimate must not pass for part of that day's listing.
        held = Listing.objects.filter(
            Exists(Paper.objects.in_listings().filter(listed_on=OuterRef("day")))
        )
        papers = papers.filter(
            Q(day_source__gt=DaySource.ESTIMATED) | ~Exists(held.filter(day=OuterRef("listed_on")))
        )
        totals = dict(papers.values_list("listed_on").annotate(count=Count("*")))
        statuses = dict(held.filter(day__in=totals).values_list("day", "status"))
        primary_first = ExpressionWrapper(self.is_primary, BooleanField()).desc()
        within_day = [primary_first] if self.categories else []
        skip = min(start.skip, totals.get(start.day, 0))
        shown = papers.for_cards().order_by("-listed_on", *within_day, "arxiv_id")[
            skip : skip + size
        ]

        days = [
            Day(day, list(group), totals[day], skip * (day == start.day), statuses.get(day, ""))
            for day, group in groupby(shown, key=lambda paper: paper.listed_on)
            if day in totals
        ]
        if days and days[-1].last < days[-1].total:
            if sum(len(day.papers) for day in days[:-1]) >= ENOUGH:
                older: Position | None = Position(days.pop().day)
            else:
                older = Position(days[-1].day, days[-1].last)
        else:
            older = self._nearest(days[-1].day if days else start.day, older=True)
        newer = (
            Position(start.day, max(skip - size, 0))
            if skip
            else self._nearest(start.day, older=False)
        )
        return Page(days, older, newer)

    def _filings(self, **lookups: object) -> QuerySet[Filing]:
        filings = Filing.objects.filter(**lookups)
        if self.cross_lists:
            return filings
        return filings.filter(paper__primary_category__in=self.categories)

    def _reach_back(self, day: date, papers: int) -> date:
        """Return a day that is far enough back to have more than `papers` papers since."""
        return self._find_day(Q(listed_on__lte=day), older=True, passing=papers) or date.min

    def _nearest(self, day: date, *, older: bool) -> Position | None:
        found = self._find_day(Q(listed_on__lt=day) if older else Q(listed_on__gt=day), older=older)
        return Position(found) if found else None

    def _find_day(self, side: Q, *, older: bool, passing: int = 0) -> date | None:
        """Find the nearest day with papers, reading each category by its index to avoid a sort."""
        filings = self._filings(category=OuterRef("code"), paper__hidden=False)
        rows = filings if self.categories else Paper.objects.visible()
        in_order = rows.filter(side).order_by("-listed_on" if older else "listed_on")
        days = in_order.values_list("listed_on", flat=True)[passing : passing + 1]
        if not self.categories:
            return next(iter(days), None)
        nearest = (Max if older else Min)(Subquery(days))
        day: date | None = Category.objects.filter(code__in=self.categories).aggregate(day=nearest)[
            "day"
        ]
        return day
