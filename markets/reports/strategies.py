"""Work out what three simple strategies would have made, so that there is something to beat.

They have no accounts and place no orders. Each starts with a new account's credits, spreads all
that it has evenly before a month's first listing, and is valued at the stored prices.
"""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Max
from django.utils import timezone

from markets.models import Settlement, Stock, Tick
from markets.pricing.arithmetic import GRANT, LOCK_MULTIPLE, MIN_TRADED_INDEX, ZERO, round_down
from markets.reports.movers import MIN_INDEX
from markets.status.prices import MONTH
from papers.models import Listing

NAMES = ("Hold everything", "Follow the risers", "Bet against the risers")
RISERS = 10
CACHE_SECONDS = 3600


class Benchmark(NamedTuple):
    name: str
    gain: Decimal
    worth: Decimal


class _Month(NamedTuple):
    first: date
    last: date
    # Words that opened later are left out: readers open what has risen, which would flatter them.
    opened_by: datetime


def list_benchmarks(season: date | None = None) -> list[Benchmark]:
    """Return each strategy's result in the month that this day is in, or over all time.

    Until a listing has settled, all time is the latest month of the words' replayed past.
    """
    months = _list_months()
    if season:
        month = (season.year, season.month)
        months = [m for m in months if (m.first.year, m.first.month) <= month]
    if not months:
        return []
    before = worths = [GRANT] * len(NAMES)
    for returns in map(_recall_returns, months):
        before = worths
        worths = [round_down(w * (1 + gain)) for w, gain in zip(before, returns, strict=True)]
    return [
        Benchmark(name, worth - (start if season else GRANT), worth)
        for name, start, worth in zip(NAMES, before, worths, strict=True)
    ]


def _list_months() -> list[_Month]:
    if months := list(_settled_months()):
        return months
    last = Stock.objects.live().aggregate(day=Max("day"))["day"]
    return [_Month(_first_listing_after(last - MONTH), last, timezone.now())] if last else []


def _settled_months() -> Iterator[_Month]:
    rows = Settlement.objects.exclude(finished_at=None).order_by("day")
    for _, group in groupby(rows, lambda settlement: settlement.day.replace(day=1)):
        month = list(group)
        assert month[0].finished_at
        yield _Month(month[0].day, month[-1].day, month[0].finished_at)


def _first_listing_after(day: date) -> date:
    listing = Listing.objects.with_counts().filter(day__gt=day).order_by("day").first()
    return listing.day if listing else day


def _recall_returns(month: _Month) -> list[Decimal]:
    key = f"benchmarks:{month.first}:{month.last}"
    return cache.get_or_set(key, lambda: _measure_returns(month), CACHE_SECONDS) or []


def _measure_returns(month: _Month) -> list[Decimal]:
    """Return what each strategy made in a month, as a share of its credits."""
    stocks = Stock.objects.filter(opened_at__lte=month.opened_by)

    def read_prices(day: date, column: str) -> dict[int, Decimal]:
        return dict(Tick.objects.filter(stock__in=stocks, day=day).values_list("stock", column))

    earlier = read_prices(_first_listing_after(month.first - MONTH), "price_before")
    prices = read_prices(month.first, "price_before")
    start = {pk: price for pk, price in prices.items() if price >= MIN_TRADED_INDEX}
    # A word with no last tick was retired on the way, and its holders were paid its index.
    end = dict(stocks.values_list("pk", "index")) | read_prices(month.last, "price")
    change = {pk: end[pk] / price - 1 for pk, price in start.items()}

    risen = [
        pk for pk in start if start[pk] >= MIN_INDEX and start[pk] > earlier.get(pk, start[pk])
    ]
    risers = sorted(risen, key=lambda pk: (earlier[pk] / start[pk], pk))[:RISERS]
    # A short ties up twice its size in cash, and is stopped out when the word has doubled.
    shorts = [-min(change[pk], Decimal(1)) / (LOCK_MULTIPLE - 1) for pk in risers]
    return [_mean(list(change.values())), _mean([change[pk] for pk in risers]), _mean(shorts)]


def _mean(values: list[Decimal]) -> Decimal:
    return sum(values, ZERO) / len(values) if values else ZERO
