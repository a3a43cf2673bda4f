"""Settle listings: pull prices and stop shorts out, record worths, and then fill the queue.

Each step is a short transaction that the database remembers, and the market stays closed until
the last, so a settlement that is killed carries on to the same result.
"""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from markets.lifecycle.opening import open_due_words
from markets.lifecycle.snapshots import take_snapshots
from markets.models import Position, Result, Settlement, Stock, Tick, Transfer
from markets.pricing.arithmetic import ZERO, Count, Curve, pull
from markets.status.hours import unsettled_days
from markets.status.prices import MONTH, SUMMARY_FIELDS, PastTick, summarise
from markets.trading.ledger import BATCH, close_positions
from markets.trading.locks import lock_all_stocks
from markets.trading.orders import run_queue
from markets.trading.traders import close_abandoned_accounts
from papers.models import CacheVersion, TermCount
from papers.storing.counting import missing_days

logger = logging.getLogger(__name__)

PULLED_FIELDS = ["index", "price", "depth", "day", "volume_since_listing", *SUMMARY_FIELDS]


@dataclass
class Report:
    """What `settle_due` did. False if it did nothing."""

    opened: int = 0
    settled: list[date] = field(default_factory=list)
    orders: int = 0

    def __bool__(self) -> bool:
        return bool(self.opened or self.settled or self.orders)


def settle_due() -> Report:
    """Open, settle and fill all that is due. Safe to repeat, and to run in two places at once."""
    close_abandoned_accounts()
    report = Report(opened=open_due_words())
    while day := _begin_next():
        take_snapshots(day)
        if _finish(day):
            report.settled.append(day)
    report.orders = run_queue()
    if report.settled:
        report.opened += open_due_words()
    if report:
        CacheVersion.objects.renew(CacheVersion.CONTENT)
    return report


def _begin_next() -> date | None:
    """Return the day that is ready for snapshots: one left half done, or else the next."""
    if unfinished := Settlement.objects.filter(finished_at=None).first():
        return unfinished.day
    day = unsettled_days().first()
    return day if day and _pull_prices(day) else None


def _pull_prices(day: date) -> bool:
    """Apply the listing to every word, unless that has been done. False if it must wait."""
    if missing_days(day):
        return False
    with transaction.atomic():
        stocks = lock_all_stocks()
        if Settlement.objects.filter(Q(day__gte=day) | Q(finished_at=None)).exists():
            return True  # Another worker got here first.
        recounting = Stock.objects.live().filter(term__counted_at=None)
        if recounting.filter(traded=True).exists():
            return False
        # A word that is being recounted is then opened afresh, which takes this day in.
        # One whose opening has already done so must not have it twice.
        skipped = set(recounting.values_list("pk", flat=True))
        stocks = [stock for stock in stocks if stock.day < day and stock.pk not in skipped]
        rows = TermCount.objects.filter(listing=day).values_list("term", "papers", "mentions")
        counts = {term_id: Count(*row) for term_id, *row in rows}
        for stock in stocks:
            if stock.term_id not in counts:
                logger.error("%s has no count for %s, so that listing cannot move it", stock, day)
        stocks = [stock for stock in stocks if stock.term_id in counts]

        before = {stock.pk: stock.curve for stock in stocks}
        ticks = Tick.objects.bulk_create(_pull(s, day, counts[s.term_id]) for s in stocks)
        _save_with_summaries(stocks, day)
        Result.objects.all().delete()
        _stop_out(stocks, {tick.stock_id: tick for tick in ticks}, before)
        last_transfer = Transfer.objects.aggregate(last=Max("pk"))["last"] or 0
        Settlement.objects.create(day=day, last_transfer=last_transfer)
    return True


def _pull(stock: Stock, day: date, count: Count) -> Tick:
    tick = Tick(
        stock=stock,
        day=day,
        papers=count.papers,
        mentions=count.mentions,
        price_before=stock.price,
        volume=stock.volume_since_listing,
        market_depth=settings.MARKET_DEPTH,
        floored=True,
    )
    stock.index, stock.price = tick.index, tick.price = pull(stock.index, stock.price, count)
    stock.depth = settings.MARKET_DEPTH / stock.opening_index
    stock.day, stock.volume_since_listing = day, ZERO
    return tick


def _save_with_summaries(stocks: Sequence[Stock], day: date) -> None:
    recent = defaultdict(list)
    ticks = Tick.objects.filter(stock__in=Stock.objects.live(), day__gt=day - MONTH)
    for pk, *row in ticks.order_by("day").values_list("stock", *PastTick._fields):
        recent[pk].append(PastTick(*row))
    for stock in stocks:
        summarise(stock, recent[stock.pk])
    # Every row exists, so this only updates, and many times faster than `bulk_update` would.
    Stock.objects.bulk_create(
        stocks, BATCH, update_conflicts=True, unique_fields=["pk"], update_fields=PULLED_FIELDS
    )


def _stop_out(stocks: Sequence[Stock], ticks: dict[int, Tick], before: dict[int, Curve]) -> None:
    # Only a rise can stop a short out.
    risen = {stock.pk: stock.index for stock in stocks if stock.index > before[stock.pk].index}
    shorts = Position.objects.filter(shares__lt=0, stock__in=risen).order_by("pk")
    stopped = [short for short in shorts if short.holding.is_stopped_out(risen[short.stock_id])]
    postings = close_positions(stopped, stocks, Transfer.Kind.STOP_OUT)
    results = [
        Result(
            trader_id=short.trader_id,
            tick=ticks[short.stock_id],
            shares=short.shares,
            change=posting.cash - short.holding.worth(before[short.stock_id]),
            stopped_out=True,
        )
        for short, posting in zip(stopped, postings, strict=True)
    ]
    Result.objects.bulk_create(results, BATCH)


@transaction.atomic
def _finish(day: date) -> bool:
    # Orders that found the market closed commit first, so the queue that follows sees them all.
    lock_all_stocks()
    unfinished = Settlement.objects.filter(day=day, finished_at=None)
    return bool(unfinished.update(finished_at=timezone.now()))
