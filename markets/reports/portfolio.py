"""Read a user's cash, positions and history, for pages, mail and the API. Nothing here writes."""

from dataclasses import dataclass
from decimal import Decimal

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import F, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Abs, Coalesce

from markets.fields import CreditsField
from markets.models import Entry, Position, Result, Side, Snapshot, Stock, Trader, Transfer
from markets.pricing.arithmetic import GRANT, ZERO
from papers.models import Term


@dataclass(frozen=True)
class Line:
    """A position at the present price."""

    stock: Stock
    shares: Decimal  # Negative for a short.
    cost: Decimal
    lock: Decimal
    worth: Decimal  # The cash that closing it now would bring, its lock included.

    @property
    def term(self) -> Term:
        return self.stock.term

    @property
    def profit(self) -> Decimal:
        return self.worth - self.cost

    @property
    def size(self) -> Decimal:
        return abs(self.shares)

    @property
    def closing_side(self) -> Side:
        return Side.SELL if self.shares > 0 else Side.COVER

    @property
    def entry_price(self) -> Decimal:
        """Return the average price at which it was bought or shorted."""
        return (self.cost - self.lock) / self.shares


@dataclass(frozen=True)
class Portfolio:
    cash: Decimal
    positions: list[Line]

    @property
    def locked(self) -> Decimal:
        return sum((line.lock for line in self.positions), Decimal("0.00"))

    @property
    def held(self) -> Decimal:
        """Return what selling every word that is held would bring."""
        return sum((line.worth for line in self.positions if line.shares > 0), Decimal("0.00"))

    @property
    def owed(self) -> Decimal:
        """Return what covering every short would take from the locked credits."""
        return self.cash + self.held + self.locked - self.worth

    @property
    def worth(self) -> Decimal:
        return self.cash + sum(line.worth for line in self.positions)

    @property
    def gain(self) -> Decimal:
        return self.worth - GRANT


def value_portfolio(user: AbstractBaseUser) -> Portfolio:
    """Value a user's positions, largest first. A newcomer has the starting credits."""
    # Cash comes in the same query as the positions, so that an order cannot fall between them.
    positions = list(_positions(user).select_related("trader"))
    if positions:
        lines = sorted(map(_value, positions), key=lambda line: -line.worth)
        return Portfolio(positions[0].trader.cash, lines)
    trader = Trader.objects.filter(user=user.pk).annotate(held=F("positions")).first()
    if trader and trader.held:  # An order did.
        return value_portfolio(user)
    return Portfolio(trader.cash if trader else GRANT, [])


def value_position(user: AbstractBaseUser, term: Term) -> Line | None:
    position = _positions(user).filter(stock__term=term).first()
    return _value(position) if position else None


def worth_history(user: AbstractBaseUser) -> QuerySet[Snapshot]:
    """Return a snapshot for each listing since the user's first trade, oldest first."""
    return Snapshot.objects.filter(trader__user=user.pk).order_by("day")


def latest_results(user: AbstractBaseUser) -> QuerySet[Result]:
    """Return what the latest listing did to each position, largest change first."""
    results = Result.objects.filter(trader__user=user.pk).select_related("tick__stock__term")
    return results.order_by(Abs("change").desc(), "pk")


def transfers_of(user: AbstractBaseUser) -> QuerySet[Transfer]:
    """Return the user's history, newest first, with each `cash_change` and `lock_change`."""
    changes = {f"{side}_change": _change_in(side) for side in ("cash", "lock")}
    transfers = Transfer.objects.filter(trader__user=user.pk).annotate(**changes)
    return transfers.select_related("stock__term").order_by("-id")


def _change_in(account: str) -> Coalesce:
    entry = Entry.objects.filter(transfer=OuterRef("pk"), account=account)
    return Coalesce(Subquery(entry.values("amount")), Value(ZERO, CreditsField()))


def _positions(user: AbstractBaseUser) -> QuerySet[Position]:
    return Position.objects.filter(trader__user=user.pk).select_related("stock__term")


def _value(position: Position) -> Line:
    worth = position.holding.worth(position.stock.curve)
    return Line(position.stock, position.shares, position.cost, position.lock, worth)
