"""Do the market's arithmetic, with no database. docs/readers/market.md gives the rules.

Prices keep the 28 significant digits of Python's default decimal context. Credits and shares are
rounded, always in the house's favour.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import NamedTuple

ZERO = Decimal(0)
CENT = Decimal("0.01")
SHARE_STEP = Decimal("0.0001")
LIMIT_STEP = Decimal("0.000001")

GRANT = Decimal("10000.00")
MIN_PULL = Decimal(1) / 40
MAX_PULL = Decimal(1) / 15
# An unused word's index sinks without end, until one paper would multiply it. Below this, nobody
# may buy or short it.
MIN_TRADED_INDEX = Decimal("0.1")
BAND = Decimal("1.5")
LOCK_MULTIPLE = 3
SEED_LISTINGS = 10


class Count(NamedTuple):
    """How many of a listing's papers used a word."""

    papers: int
    mentions: int

    @property
    def rate(self) -> Decimal:
        return Decimal(1000 * self.mentions) / self.papers if self.papers else ZERO


def round_up(amount: Decimal, step: Decimal = CENT) -> Decimal:
    return amount.quantize(step, ROUND_CEILING)


def round_down(amount: Decimal, step: Decimal = CENT) -> Decimal:
    return amount.quantize(step, ROUND_FLOOR)


def pull_weight(papers: int, index: Decimal, *, floored: bool = True) -> Decimal:
    """Return the share of the way that a listing moves an index: less for a rarer word.

    Without the floor, a young phrase's index lags its rate for months, and buying what has
    already risen is sure money. Ticks from before the floor are audited without it.
    """
    weight = min(MAX_PULL, (papers * index / 1000).sqrt() / 50)
    return max(MIN_PULL, weight) if floored and papers else weight


def pull(
    index: Decimal, price: Decimal, count: Count, *, floored: bool = True
) -> tuple[Decimal, Decimal]:
    """Return the index and the price after a listing."""
    weight = pull_weight(count.papers, index, floored=floored)
    return index + weight * (count.rate - index), price + weight * (count.rate - price)


def pooled_rate(counts: Sequence[Count]) -> Decimal:
    return Count(sum(c.papers for c in counts), sum(c.mentions for c in counts)).rate


def replay(counts: Sequence[Count], *, floored: bool = True) -> list[Decimal]:
    """Return the index after each of these listings, oldest first, for an untraded word."""
    seed = counts[:SEED_LISTINGS]
    index = pooled_rate(seed) or pooled_rate(counts)
    indexes = [index] * len(seed)
    for count in counts[SEED_LISTINGS:]:
        index, _ = pull(index, index, count, floored=floored)
        indexes.append(index)
    return indexes


@dataclass(frozen=True)
class Curve:
    """A word's price, and how far trades move it."""

    price: Decimal
    index: Decimal
    depth: Decimal

    @property
    def ceiling(self) -> Decimal:
        return self.index * BAND

    @property
    def floor(self) -> Decimal:
        return self.index / BAND

    def price_after(self, shares: Decimal) -> Decimal:
        """Return the price after trading these shares. Negative shares sell."""
        return self.price * (shares / self.depth).exp()

    def cost_of_moving_to(self, price: Decimal) -> Decimal:
        """Return what moving the price costs: unrounded, and negative if the trader is paid."""
        return self.depth * (price - self.price)

    def shares_to_reach(self, price: Decimal) -> Decimal:
        return self.depth * (price / self.price).ln()

    def shares_for_paying(self, amount: Decimal) -> Decimal:
        """Return the most shares that cost no more than this."""
        shares = round_down(self.shares_to_reach(self.price + amount / self.depth), SHARE_STEP)
        if self.cost_of_moving_to(self.price_after(shares)) > amount:  # By the 28th digit.
            shares -= SHARE_STEP
        return shares

    def shares_for_receiving(self, amount: Decimal) -> Decimal | None:
        """Return the fewest shares whose sale brings this much, or None if no sale could."""
        price = self.price - amount / self.depth
        return round_up(-self.shares_to_reach(price), SHARE_STEP) if price > 0 else None
