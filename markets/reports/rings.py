"""Find traders whose position gained because several other accounts pushed its price."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Sum
from django.utils import timezone

from markets.models import Side, Stock, Trader, Transfer
from markets.pricing.arithmetic import ZERO

MIN_ACCOUNTS = 3
MIN_STAKE = 1000  # Credits that an account must put behind the holder, to be counted.
MIN_GAIN = 50
HOLDERS_PER_WORD = 20  # Only those who gained most are looked into.
MAX_RINGS = 100


@dataclass(frozen=True)
class Ring:
    stock: Stock
    holder: Trader
    accounts: list[Trader]
    credits: Decimal  # What the accounts put behind the holder.
    gain: Decimal  # What all other traders' orders added to the position, before closing it.


class _Trade(NamedTuple):
    trader_id: int
    shares: Decimal
    push: Decimal  # Credits that moved the price: negative if down. Over the depth, it is the move.


def find_rings(days: int = 30) -> list[Ring]:
    """Return the largest gains first. Each is a lead for a curator, and no proof."""
    since = timezone.now() - timedelta(days)
    traded = Transfer.objects.filter(at__gte=since).values("stock")
    stocks = Stock.objects.filter(pk__in=traded).select_related("term")
    rings = [ring for stock in stocks for ring in _rings_in(stock, since)]
    return sorted(rings, key=lambda ring: -ring.gain)[:MAX_RINGS]


def _rings_in(stock: Stock, since: datetime) -> Iterator[Ring]:
    held = dict(stock.transfers.filter(at__lt=since).values_list("trader").annotate(Sum("shares")))
    trades = _read_trades(stock, since)
    gains = _gains_from_others(trades, held, stock.depth)
    largest = set(sorted(gains, key=lambda pk: -gains[pk])[:HOLDERS_PER_WORD])
    largest -= set(Trader.objects.filter(pk__in=largest, user=None).values_list("pk", flat=True))
    named: set[int] = set()
    # Earliest holder first: an account that pushed for one is not also reported for itself.
    for holder, gain in gains.items():
        if holder not in largest or gain < MIN_GAIN or holder in named:
            continue
        stakes = _stakes_behind(holder, trades, held.get(holder, ZERO))
        if len(stakes) >= MIN_ACCOUNTS:
            named |= stakes.keys()
            traders = Trader.objects.select_related("user").in_bulk([holder, *stakes])
            accounts = [traders[pk] for pk in stakes]
            yield Ring(stock, traders[holder], accounts, sum(stakes.values(), ZERO), gain)


def _read_trades(stock: Stock, since: datetime) -> list[_Trade]:
    moving = {*Side.values, Transfer.Kind.WIND_UP}
    rows = stock.transfers.filter(at__gte=since).order_by("pk")
    return [
        _Trade(trader, shares, amount.copy_sign(shares) if kind in moving else ZERO)
        for trader, kind, shares, amount in rows.values_list("trader", "kind", "shares", "credits")
    ]


def _gains_from_others(
    trades: Sequence[_Trade], held: Mapping[int, Decimal], depth: Decimal
) -> dict[int, Decimal]:
    """Sum, for each trader, their shares times the price moves that others' trades caused."""
    shares, gains = defaultdict(Decimal, held), dict.fromkeys(held, ZERO)
    moved, moved_at_last_trade = ZERO, defaultdict[int, Decimal](Decimal)
    for pk, traded, push in trades:
        gains[pk] = gains.get(pk, ZERO) + shares[pk] * (moved - moved_at_last_trade[pk])
        shares[pk] += traded
        moved += push / depth
        moved_at_last_trade[pk] = moved
    return {pk: gain + shares[pk] * (moved - moved_at_last_trade[pk]) for pk, gain in gains.items()}


def _stakes_behind(holder: int, trades: Sequence[_Trade], shares: Decimal) -> dict[int, Decimal]:
    """Sum the credits that each other account pushed the holder's way while they held shares."""
    stakes: dict[int, Decimal] = defaultdict(Decimal)
    for pk, traded, push in trades:
        if pk == holder:
            shares += traded
        elif shares:
            stakes[pk] += push if shares > 0 else -push
    return {pk: stake for pk, stake in stakes.items() if stake >= MIN_STAKE}
