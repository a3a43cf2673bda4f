"""Record each trader's worth after a listing, and what the listing did to each position."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal

from django.db import transaction
from django.db.models import Max

from markets.models import Position, Result, Settlement, Snapshot, Stock, Tick, Trader
from markets.pricing.arithmetic import GRANT
from markets.pricing.holdings import Holding
from markets.trading.ledger import BATCH
from markets.trading.locks import lock_market


def take_snapshots(day: date) -> None:
    """Give each trader a snapshot for this day, carrying on from the last who has one."""
    while _take_batch(day):
        pass


@transaction.atomic
def _take_batch(day: date) -> bool:
    lock_market()
    if not Settlement.objects.filter(day=day, finished_at=None).exists():
        return False  # Another worker has finished it.
    done = Snapshot.objects.filter(day=day).aggregate(last=Max("trader"))["last"] or 0
    traders = Trader.objects.filter(pk__gt=done, has_traded=True, closed_at=None).order_by("pk")
    worths = dict(traders.values_list("pk", "cash")[:BATCH])
    if not worths:
        return False

    curves = {stock.pk: stock.curve for stock in Stock.objects.live().defer("past_prices")}
    ticks = Tick.objects.filter(stock__in=Stock.objects.live(), day=day, replayed=False)
    tick_by_stock = {tick.stock_id: tick for tick in ticks}
    for stock_id, pulled in tick_by_stock.items():
        # An account that is deleted meanwhile moves prices, even though the market is closed.
        curves[stock_id] = replace(curves[stock_id], price=pulled.price)
    positions = Position.objects.filter(trader__in=worths)
    results = []
    for trader_id, stock_id, *row in positions.values_list("trader", "stock", *Holding._fields):
        holding, curve = Holding(*row), curves[stock_id]
        worth = holding.worth(curve)
        worths[trader_id] += worth
        if tick := tick_by_stock.get(stock_id):
            change = worth - holding.worth(replace(curve, price=tick.price_before))
            results.append(
                Result(trader_id=trader_id, tick_id=tick.pk, shares=holding.shares, change=change)
            )
    starts = season_starts(day, list(worths))
    Snapshot.objects.bulk_create(
        Snapshot(trader_id=pk, day=day, worth=worth, season_gain=worth - starts.get(pk, GRANT))
        for pk, worth in worths.items()
    )
    Result.objects.bulk_create(results, BATCH)
    return True


def season_starts(day: date, traders: Iterable[int | Trader]) -> dict[int, Decimal]:
    """Return each trader's last worth before this day's month, if they had one."""
    last = Settlement.objects.filter(day__lt=day.replace(day=1)).order_by("day").last()
    if last is None:
        return {}
    snapshots = Snapshot.objects.filter(day=last.day, trader__in=traders)
    return dict(snapshots.values_list("trader", "worth"))
