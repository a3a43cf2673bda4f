"""Several words' trends, lined up day by day."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.db import models

from markets.reports.trends import Period, Point, read_trend, trim
from markets.status.prices import latest_stock
from papers.models import Term

MAX_WORDS = 5


class Measure(models.TextChoices):
    INDEX = "index", "Index"
    GROWTH = "growth", "Growth"
    PRICE = "price", "Price"
    RATE = "rate", "Daily rate"


@dataclass(frozen=True)
class Comparison:
    days: list[date]
    trends: dict[Term, dict[date, Point]]

    def read(self, term: Term, measure: Measure) -> list[Decimal | None]:
        """A value for each day, or None where the word has none."""
        points = [self.trends[term].get(day) for day in self.days]
        if measure != Measure.GROWTH:
            return [getattr(point, measure) if point else None for point in points]
        indexes = self.read(term, Measure.INDEX)
        first = next(filter(None, indexes), None)
        return [100 * index / first if index and first else None for index in indexes]


def compare_words(terms: Sequence[Term], period: Period) -> Comparison:
    whole = {term: read_trend(term, latest_stock(term), period) for term in terms}
    last = max((points[-1].day for points in whole.values() if points), default=date.max)
    trends = {
        term: {point.day: point for point in trim(points, period, last)}
        for term, points in whole.items()
    }
    return Comparison(sorted({day for trend in trends.values() for day in trend}), trends)
