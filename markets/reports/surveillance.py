"""Find accounts that may be passing credits to each other through the price."""

from collections import defaultdict, deque
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from itertools import groupby

from django.utils import timezone

from markets.models import Side, Trader, Transfer
from markets.pricing.arithmetic import ZERO

LOOK_BACK = 5  # So that a few trades by others in between do not hide a pair.
MIN_TRADES = 3
MAX_PAIRS = 100


@dataclass(frozen=True)
class Pair:
    first: Trader
    second: Trader
    trades: int
    credits: Decimal  # The smaller side of each, summed.
    words: list[str]


def opposite_traders(days: int = 30) -> list[Pair]:
    """Find pairs who keep trading against each other, in one word between two listings.

    The largest sums come first. It is a lead for a curator, and no proof.
    """
    recent = Transfer.objects.filter(at__gte=timezone.now() - timedelta(days), kind__in=Side.values)
    rows = recent.order_by("stock", "pk").values_list(
        "stock__term__name", "day", "trader", "shares", "credits"
    )
    matches: dict[tuple[int, int], list[tuple[str, Decimal]]] = defaultdict(list)
    for (word, _), trades in groupby(rows.iterator(), key=lambda row: row[:2]):
        earlier: deque[tuple[int, Decimal, Decimal]] = deque(maxlen=LOOK_BACK)
        for _, _, trader, shares, amount in trades:
            opposite = {t: a for t, s, a in earlier if t != trader and s * shares < 0}
            for other, other_amount in opposite.items():
                pair = min(trader, other), max(trader, other)
                matches[pair].append((word, min(amount, other_amount)))
            earlier.append((trader, shares, amount))

    totals = {
        pair: sum((amount for _, amount in found), ZERO)
        for pair, found in matches.items()
        if len(found) >= MIN_TRADES
    }
    top = sorted(totals, key=lambda pair: -totals[pair])[:MAX_PAIRS]
    traders = Trader.objects.select_related("user").in_bulk({pk for pair in top for pk in pair})
    return [
        Pair(
            first=traders[a],
            second=traders[b],
            trades=len(matches[a, b]),
            credits=totals[a, b],
            words=sorted({word for word, _ in matches[a, b]}),
        )
        for a, b in top
    ]
