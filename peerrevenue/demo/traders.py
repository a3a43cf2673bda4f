"""Create the demo's invented traders, and make them trade."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from random import Random

from accounts.identity.users import trust_address
from accounts.models import User
from markets.lifecycle.subjects import open_subject
from markets.models import Side, Stock
from markets.pricing.errors import MarketError
from markets.reports.portfolio import value_portfolio
from markets.status.prices import live_stocks
from markets.trading.orders import place_order

RISING_PHRASE = "model merging"
POSITIONS = 5
STAKE = 1200
COMMON = 15  # The index above which a word is worth a trader's notice.

# Each trader takes one side, in the words that score highest.
STRATEGIES: dict[str, tuple[Side, Callable[[Stock, Random], float]]] = {
    "demo-momentum": (Side.BUY, lambda stock, _: float(stock.change_month)),
    "demo-contrarian": (Side.BUY, lambda stock, _: -float(stock.change_week)),
    "demo-bear": (Side.SHORT, lambda stock, _: -float(stock.change_month)),
    "demo-blue-chip": (Side.BUY, lambda stock, _: float(stock.index)),
    "demo-dartboard": (Side.BUY, lambda _, random: random.random()),
}


def let_traders_trade(day: date, turn: int) -> None:
    """Let the trader whose turn it is close their worst position and open the best."""
    handle = list(STRATEGIES)[turn % len(STRATEGIES)]
    side, score = STRATEGIES[handle]
    user, _ = find_or_invent(handle)
    held = value_portfolio(user).positions
    if len(held) >= POSITIONS:
        worst = min(held, key=lambda line: line.profit)
        key = f"{day} close {worst.term.slug}"
        place_order(user, worst.term, worst.closing_side, shares=worst.size, key=key)

    random = Random(f"{handle} {turn}")
    known = {line.term for line in held}
    stocks = [s for s in live_stocks() if s.index > COMMON and s.term not in known]
    stocks.sort(key=lambda stock: score(stock, random), reverse=True)
    stake = STAKE // 2 if side == Side.SHORT else STAKE  # A short locks twice its proceeds in cash.
    for stock in stocks[: max(POSITIONS - len(held), 1)]:
        place_order(user, stock.term, side, credits=str(stake), key=f"{day} open {stock.term.slug}")


def let_a_trader_open_a_phrase() -> None:
    """Open a rising phrase and buy it, as any reader can from its trend."""
    user, _ = find_or_invent("demo-momentum")
    with suppress(MarketError):  # The visitor may have rejected or retired it already.
        term, _ = open_subject(user, RISING_PHRASE)
        place_order(user, term, Side.BUY, credits=str(STAKE), key=f"open {term.slug}")


def address_of(handle: str) -> str:
    return f"{handle.removeprefix('demo-')}@demo.example"


def find_or_invent(handle: str) -> tuple[User, bool]:
    """Return an invented account, and whether it is new."""
    email = address_of(handle)
    if user := User.objects.filter(email=email).first():
        return user, False
    user = User.objects.create_user(email, handle=handle)
    trust_address(user)
    return user, True
