"""Line up several words' trends, day by day."""

from collections.abc import Sequence
from datetime import date

from markets.reports.trends import Period, Point, read_trend, trim
from markets.status.prices import latest_stock
from papers.models import Term

MAX_WORDS = 5


def compare_words(terms: Sequence[Term], period: Period) -> dict[Term, list[Point]]:
    whole = {term: read_trend(term, latest_stock(term), period) for term in terms}
    last = max((points[-1].day for points in whole.values() if points), default=date.max)
    return {term: trim(points, period, last) for term, points in whole.items()}
