"""Read a word's past, listing by listing, whether or not it trades."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from django.db import models
from django.db.models import Subquery

from markets.lifecycle.opening import history_days, read_counts
from markets.models import Stock
from markets.pricing.arithmetic import Count, replay
from papers.models import Term, TermCount

MAX_LISTINGS = 1300  # Five years.


class Period(models.TextChoices):
    MONTH = "1m", "Month"
    QUARTER = "3m", "3 months"
    YEAR = "1y", "Year"
    ALL = "all", "All"

    def start(self, last: date) -> date:
        """Return the day before the first that it shows."""
        days = {"1m": 30, "3m": 91, "1y": 365}.get(self)
        return last - timedelta(days) if days else date.min


@dataclass(frozen=True)
class Point:
    day: date
    papers: int
    mentions: int
    index: Decimal | None
    price: Decimal | None

    @property
    def rate(self) -> Decimal:
        return Count(self.papers, self.mentions).rate


def read_trend(term: Term, stock: Stock | None, period: Period) -> list[Point]:
    """Return a word's points, oldest first.

    For a listing that it has no price for, a word shows the index that opening it would give.
    """
    points = _read_ticks(stock, period) if stock else []
    if stock is None or stock.status == Stock.Status.RETIRED or _has_older_counts(stock, period):
        by_day = {point.day: point for point in [*_replay_counts(term), *points]}
        points = [by_day[day] for day in sorted(by_day)]
    return trim(points, period, points[-1].day) if points else []


def trim(points: Sequence[Point], period: Period, last: date) -> list[Point]:
    start = period.start(last)
    return [point for point in points if point.day > start]


def _has_older_counts(stock: Stock, period: Period) -> bool:
    """Say whether older listings came after the word was traded, which fixed its prices."""
    first_day = Subquery(stock.ticks.order_by("day").values("day")[:1])
    older = {"listing__gt": period.start(stock.day), "listing__lt": first_day}
    return stock.traded and TermCount.objects.filter(term=stock.term_id, **older).exists()


def _read_ticks(stock: Stock, period: Period) -> list[Point]:
    ticks = stock.ticks.filter(day__gt=period.start(stock.day)).order_by("-day")
    rows = ticks.values_list("day", "papers", "mentions", "index", "price")[:MAX_LISTINGS]
    return [Point(*row) for row in rows][::-1]


def _replay_counts(term: Term) -> list[Point]:
    counts = read_counts(term, history_days())
    used = any(count.mentions for count in counts.values())
    indexes = replay(list(counts.values())) if used else [None] * len(counts)
    return [
        Point(day, count.papers, count.mentions, index, None)
        for (day, count), index in zip(counts.items(), indexes, strict=True)
    ]
