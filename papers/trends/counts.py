"""Count a topic's papers, and all of a field's, by listing, week or month."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from typing import Any, Self, TypeVar

from django.core.cache import cache
from django.db import models
from django.db.models import Count, Max, Q, QuerySet

from papers.lib.responses import digest
from papers.models import CacheVersion, DaySource, Filing, Listing, Paper
from papers.trends.topics import Field, Topic

# Counts are renewed with each listing. This is how long a revised or hidden paper can go unnoticed.
CACHE_SECONDS = 3600
Z = 1.96  # Chance stays within so many standard errors 19 times in 20.

Result = TypeVar("Result")


class Step(models.TextChoices):
    LISTING = "listing"
    WEEK = "week"
    MONTH = "month"

    def start_of(self, day: date) -> date:
        back = {"listing": 0, "week": day.weekday(), "month": day.day - 1}[self]
        return day - timedelta(back)


@dataclass(frozen=True)
class Point:
    """A span of listings: how many papers a field had in it, and how many were on a topic."""

    start: date
    end: date
    papers: int
    mentions: int

    @classmethod
    def total(cls, points: Iterable[Self], start: date | None = None) -> Self:
        points = list(points)
        papers, mentions = sum(p.papers for p in points), sum(p.mentions for p in points)
        return cls(start or points[0].start, points[-1].end, papers, mentions)

    @property
    def percent(self) -> float:
        return 100 * self.mentions / self.papers

    @property
    def band(self) -> tuple[float, float]:
        """Return Wilson's interval: the percentages that chance could turn into this count."""
        centre = self.mentions + Z**2 / 2
        reach = Z * math.sqrt(self.mentions * (1 - self.mentions / self.papers) + Z**2 / 4)
        scale = 100 / (self.papers + Z**2)
        return max(centre - reach, 0) * scale, (centre + reach) * scale


class History:
    """The listings that have been counted so far. What is counted over them is cached."""

    def __init__(self) -> None:
        self._listings = Listing.objects.with_counts()
        self._version = self._listings.aggregate(Count("day"), Max("counted_at"))

    def remember(self, key: object, work: Callable[[], Result]) -> Result:
        name = f"trend:{digest((key, self._version))}"
        result: Result | None = cache.get(name)
        if result is None:
            cache.set(name, result := work(), CACHE_SECONDS)
        return result

    def count(self, topic: Topic, field: Field) -> list[Point]:
        """Return a point for each listing in which the field had papers, oldest first."""
        sizes = self.remember(field.code, lambda: self._measure(field))
        key = (topic.expression, topic.since, topic.until, field.code)
        mentions = self.remember(key, lambda: topic.count_in(field, self._list_left_out()))
        # The two are cached apart, so a late paper may have reached only one.
        return [Point(day, day, n, min(mentions.get(day, 0), n)) for day, n in sizes]

    def _list_left_out(self) -> list[int]:
        ids = self._select_left_out().values_list("pk", flat=True)
        version = CacheVersion.objects.recall(CacheVersion.CONTENT)
        return self.remember(("left out", version), lambda: list(ids))

    def _select_left_out(self) -> QuerySet[Paper]:
        """Select the papers of these listings' days that no trend counts."""
        papers = Paper.objects.filter(listed_on__in=self._listings.values("day"))
        return papers.filter(Q(hidden=True) | Q(day_source=DaySource.ESTIMATED))

    def _measure(self, field: Field) -> list[tuple[date, int]]:
        days = self._listings.values("day")
        if field.subjects:
            filings = Filing.objects.filter(category__in=field.categories)
            sizes = _count_by_day(
                filings.exclude(paper__in=self._select_left_out()), Count("paper", distinct=True)
            )
        else:
            papers = Paper.objects.filter(listed_on__in=days)
            sizes = _count_by_day(papers.visible().in_listings(), Count("*"))
        counted = set(days.values_list("day", flat=True))
        return sorted((day, size) for day, size in sizes.items() if day in counted)


def gather(listings: Iterable[Point], step: Step) -> list[Point]:
    """Add listings up into weeks from Monday, or into calendar months."""
    spans = groupby(listings, lambda point: step.start_of(point.start))
    return [Point.total(points, start) for start, points in spans]


def _count_by_day(rows: QuerySet[Any], count: Count) -> dict[date, int]:
    return dict(rows.values_list("listed_on").annotate(n=count))
