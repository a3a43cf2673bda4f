"""Quote an order, and check it against the rules. Nothing here writes."""

from dataclasses import dataclass, replace
from decimal import Decimal

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser

from markets.models import Position, Side, Stock, Trader
from markets.pricing.amounts import parse_amount
from markets.pricing.arithmetic import (
    GRANT,
    LIMIT_STEP,
    MIN_TRADED_INDEX,
    SHARE_STEP,
    ZERO,
    Curve,
    round_down,
    round_up,
)
from markets.pricing.errors import InvalidOrderError
from markets.pricing.holdings import Deal, Holding, trade
from markets.status.prices import why_not_trading
from papers.models import Term

Amount = str | int | Decimal | None

DEFAULT_SLIPPAGE = Decimal("0.05")
# An order of this many times the depth would move the price 500-million-fold. It is not priced.
MAX_DEPTHS = 20
TOO_RARE = (
    f"Fewer than 1 paper in {1000 / MIN_TRADED_INDEX:,.0f} has used this word lately. "
    "Until more do, it can only be sold or covered."
)


@dataclass(frozen=True)
class Ticket:
    """An order as it was asked for: exactly one of `shares` and `credits`."""

    side: Side
    shares: Decimal | None = None
    credits: Decimal | None = None
    limit: Decimal | None = None


@dataclass(frozen=True)
class Quote:
    """What an order would come to. The figures are zero if it cannot be priced."""

    side: Side
    shares: Decimal = ZERO
    credits: Decimal = ZERO  # Paid or received for the shares.
    cash: Decimal = ZERO  # The change in cash, which differs from that by the change in the lock.
    lock: Decimal = ZERO
    average_price: Decimal = ZERO
    price_after: Decimal = ZERO
    impact: Decimal = ZERO  # How far the price moves, in per cent.
    limit: Decimal = ZERO
    code: str = ""  # Empty if the order would fill.
    reason: str = ""
    deal: Deal | None = None

    @property
    def ok(self) -> bool:
        return not self.code

    @property
    def at_risk(self) -> Decimal:
        """Return the cash that a purchase or a short takes, which is the most that it can lose."""
        return -self.cash


def read_ticket(side: str, shares: Amount, credits: Amount, limit: Amount) -> Ticket:
    if side not in Side.values:
        raise InvalidOrderError("side", "Choose buy, sell, short or cover.")
    given = {"shares": shares, "credits": credits, "limit": limit}
    amounts = {
        field: parse_amount(value, field)
        for field, value in given.items()
        if value is not None and (not isinstance(value, str) or value.strip())
    }
    if ("shares" in amounts) == ("credits" in amounts):
        raise InvalidOrderError("shares", "Give either a number of shares or an amount of credits.")
    return Ticket(Side(side), **amounts)


def quote_order(
    user: AbstractBaseUser | AnonymousUser | None,
    term: Term,
    side: str,
    *,
    shares: Amount = None,
    credits: Amount = None,
    limit: Amount = None,
) -> Quote:
    """Quote an order at the present price. A visitor is quoted as a new account would be."""
    ticket = read_ticket(side, shares, credits, limit)
    stock = Stock.objects.live().filter(term=term).first()
    if stock is None or not stock.takes_orders:
        return refuse_word(ticket, term)
    trader = Trader.objects.filter(user=user.pk).first() if user and user.pk else None
    if trader is None:
        return quote_ticket(ticket, stock.curve, Holding(), GRANT)
    position = Position.objects.filter(trader=trader, stock=stock).first()
    holding = position.holding if position else Holding()
    return quote_ticket(ticket, stock.curve, holding, trader.cash)


def refuse_word(ticket: Ticket, term: Term) -> Quote:
    return Quote(ticket.side, code="not_trading", reason=why_not_trading(term))


def quote_ticket(ticket: Ticket, curve: Curve, holding: Holding, cash: Decimal) -> Quote:
    side = ticket.side
    if side in (Side.BUY, Side.SHORT) and curve.index < MIN_TRADED_INDEX:
        return Quote(side, code="not_trading", reason=TOO_RARE)
    shares = _count_shares(ticket, curve)
    sellable = max(holding.shares, ZERO) if side == Side.SELL else ZERO
    if shares is None or shares > max(MAX_DEPTHS * curve.depth, sellable):
        if side == Side.SELL:
            return Quote(side, code="holding", reason=f"You hold only {_show(sellable)} shares.")
        return Quote(side, code="band", reason=_explain_band(side, curve))
    if not shares:
        return Quote(side, code="too_small", reason=f"That is less than {SHARE_STEP} of a share.")

    holding_fault = _check_holding(side, shares, holding)
    # An order that does not fit the holding is still priced: queued, it may fit by its turn.
    deal = trade(curve, Holding() if holding_fault else holding, shares if side.pays else -shares)
    against_trader = round_up if side.pays else round_down
    average = against_trader(deal.credits / shares, LIMIT_STEP)
    slippage = DEFAULT_SLIPPAGE if side.pays else -DEFAULT_SLIPPAGE
    quote = Quote(
        side,
        shares=shares,
        credits=deal.credits,
        cash=deal.cash,
        lock=deal.lock,
        average_price=average,
        price_after=deal.price,
        impact=(deal.price / curve.price - 1) * 100,
        limit=ticket.limit or against_trader(average * (1 + slippage), LIMIT_STEP),
        deal=deal,
    )
    if holding_fault:
        cash_change = -deal.credits if side.pays else deal.credits
        return replace(quote, cash=cash_change, lock=ZERO, code="holding", reason=holding_fault)
    code, reason = _check_terms(quote, curve, cash)
    return replace(quote, code=code, reason=reason)


def _count_shares(ticket: Ticket, curve: Curve) -> Decimal | None:
    if ticket.credits is None:
        return ticket.shares
    if ticket.side.pays:
        return curve.shares_for_paying(ticket.credits)
    return curve.shares_for_receiving(ticket.credits)


def _check_holding(side: Side, shares: Decimal, holding: Holding) -> str:
    held = holding.shares
    if side == Side.BUY and held < 0:
        return "You are short in this word. Cover that before you buy."
    if side == Side.SHORT and held > 0:
        return "You hold this word. Sell it before you short."
    if side == Side.SELL and shares > held:
        return f"You hold {_show(max(held, ZERO))} shares, so you cannot sell {_show(shares)}."
    if side == Side.COVER and shares > -held:
        owed = _show(max(-held, ZERO))
        return f"You are short {owed} shares, so you cannot cover {_show(shares)}."
    return ""


def _check_terms(quote: Quote, curve: Curve, cash: Decimal) -> tuple[str, str]:
    side = quote.side
    if side == Side.SHORT and not quote.credits:
        return "too_small", "That short would bring less than 0.01 credits."
    if cash + quote.cash < 0:
        return "cash", f"That needs {-quote.cash:,.2f} credits in cash, and you have {cash:,.2f}."
    if (side.pays and quote.price_after > curve.ceiling) or (
        side == Side.SHORT and quote.price_after < curve.floor
    ):
        return "band", _explain_band(side, curve)
    if quote.average_price > quote.limit if side.pays else quote.average_price < quote.limit:
        return "limit", (
            f"The average price would be {_show(quote.average_price)}, "
            f"{'above' if side.pays else 'below'} your limit of {_show(quote.limit)}."
        )
    return "", ""


def _explain_band(side: Side, curve: Curve) -> str:
    if side.pays:
        edge = f"above {curve.ceiling:,.4f}, the top of its band (1.5 times the index)"
        room = curve.shares_to_reach(curve.ceiling)
    else:
        edge = f"below {curve.floor:,.4f}, the bottom of its band (the index over 1.5)"
        room = -curve.shares_to_reach(curve.floor)
    room = round_down(max(room, ZERO), SHARE_STEP)
    return f"That would take the price {edge}. There is room for {_show(room)} shares."


def _show(amount: Decimal) -> str:
    return f"{amount.normalize():,f}"
