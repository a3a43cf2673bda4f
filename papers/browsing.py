"""Paging back through the days of a category, an archive or all of arXiv."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from django.core.cache import cache
from django.db.models import BooleanField, Count, Exists, ExpressionWrapper, OuterRef, Q, QuerySet

from papers.models import DaySource, Filing, Listing, Paper, Stamp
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


@dataclass(frozen=True)
class Page:
    days: list[Day]
    older: Position | None
    newer: Position | None


class Shelf:
    """The papers of some categories, or of all if none is given: newest day first."""

    def __init__(self, categories: Collection[str] = (), *, cross_lists: bool = True) -> None:
        self.categories = categories
        self.is_primary = Q(primary_category__in=categories)
        self.cross_lists = cross_lists or not categories

    def between(self, first: date, last: date) -> PaperQuerySet:
        papers = Paper.objects.visible()
        if not self.categories:
            return papers.filter(listed_on__range=(first, last))
        filings = self._filings().filter(listed_on__range=(first, last))
        return papers.filter(pk__in=filings.values("paper"))

    def page(self, start: Position, *, size: int = PAGE, one_day: bool = False) -> Page:
        """Papers from a position on. As on arXiv, each day ends with its cross-lists."""
        asked = (sorted(self.categories), self.cross_lists, start, size, one_day)
        digest = hashlib.sha256(repr(asked).encode()).hexdigest()
        key = f"shelf:{Stamp.objects.recall(Stamp.EDITION)}:{digest}"
        page: Page | None = cache.get(key)
        if page is None:
            page = self._read_page(start, size, one_day)
            cache.set(key, page, CACHE_SECONDS)
        return page

    def _read_page(self, start: Position, size: int, one_day: bool) -> Page:
        first = start.day if one_day else self._day_before(start.day, start.skip + size) or date.min
        papers = self.between(first, start.day)
        # A paper whose day is only an estimate must not pass for part of that day's listing.
        held = Listing.objects.filter(
            Exists(Paper.objects.in_listings().filter(listed_on=OuterRef("day")))
        )
        papers = papers.filter(
            Q(day_source__gt=DaySource.ESTIMATED) | ~Exists(held.filter(day=OuterRef("listed_on")))
        )
        totals = dict(papers.values_list("listed_on").annotate(Count("pk")))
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

    def _filings(self) -> QuerySet[Filing]:
        filings = Filing.objects.filter(category__in=self.categories)
        if self.cross_lists:
            return filings
        return filings.filter(paper__primary_category__in=self.categories)

    def _days(self) -> "QuerySet[Filing, date] | QuerySet[Paper, date]":
        """A day for each paper, from an index alone."""
        rows = self._filings() if self.categories else Paper.objects.all()
        return rows.values_list("listed_on", flat=True)

    def _day_before(self, day: date, papers: int) -> date | None:
        days = self._days().filter(listed_on__lte=day).order_by("-listed_on")
        return next(iter(days[papers : papers + 1]), None)

    def _nearest(self, day: date, *, older: bool) -> Position | None:
        if older:
            found = self._days().filter(listed_on__lt=day).order_by("-listed_on").first()
        else:
            found = self._days().filter(listed_on__gt=day).order_by("listed_on").first()
        return Position(found) if found else None
