"""Work out what a trade does to a holding and to its owner's cash, with no database.

Orders, settlement and the audit all work their figures out here.
"""

from decimal import Decimal
from typing import NamedTuple

from markets.pricing.arithmetic import BAND, LOCK_MULTIPLE, ZERO, Curve, round_down, round_up


class Holding(NamedTuple):
    """A position's figures. `shares` is negative for a short; `cost` is the cash put in."""

    shares: Decimal = ZERO
    cost: Decimal = ZERO
    lock: Decimal = ZERO

    def worth(self, curve: Curve) -> Decimal:
        """Return the cash that closing it in one trade would bring, its lock included."""
        cost = curve.cost_of_moving_to(curve.price_after(-self.shares))
        # A short never loses more than its lock: the band and the stop-out see to that.
        return self.lock - round_up(min(cost, self.lock))

    def is_stopped_out(self, index: Decimal) -> bool:
        return self.shares < 0 and BAND * index * -self.shares >= self.lock


class Deal(NamedTuple):
    """A trade's changes to shares, cash and lock, and the price and holding that it leaves."""

    shares: Decimal
    cash: Decimal
    lock: Decimal
    price: Decimal
    holding: Holding

    @property
    def credits(self) -> Decimal:
        """Return the credits that the shares changed hands for."""
        return abs(self.cash + self.lock)


def trade(curve: Curve, holding: Holding, shares: Decimal) -> Deal:
    """Trade with the house. Negative shares sell. The trade must not cross from long to short."""
    price = curve.price_after(shares)
    paid = round_up(curve.cost_of_moving_to(price))
    if holding.shares * shares < 0:
        part, whole = abs(shares), abs(holding.shares)
        lock = -round_down(holding.lock * part / whole)
        cost = -round_down(holding.cost * part / whole)
    else:
        lock = round_up(LOCK_MULTIPLE * curve.index * -shares) if shares < 0 else ZERO
        cost = paid + lock
    after = Holding(holding.shares + shares, holding.cost + cost, holding.lock + lock)
    return Deal(shares, -paid - lock, lock, price, after)


def close_at_index(curve: Curve, holding: Holding) -> Deal:
    """Close a holding without moving the price. A short pays from its lock alone."""
    paid = round_up(min(-holding.shares * curve.index, holding.lock))
    return Deal(-holding.shares, holding.lock - paid, -holding.lock, curve.price, Holding())


def close_at_market(curve: Curve, holding: Holding) -> Deal:
    """Close a holding as a sale or a cover would, moving the price.

    A cover lifts the price no further than the band. Beyond it the house could end up paying
    for the move, and other holders could sell into that.
    """
    price = min(curve.price_after(-holding.shares), max(curve.price, curve.ceiling))
    return Deal(-holding.shares, holding.worth(curve), -holding.lock, price, Holding())
