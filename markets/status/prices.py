"""Look up words' stocks, and summarise their recent prices."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet

from markets.models import Stock, Tick
from markets.pricing.arithmetic import ZERO
from papers.models import Term
from papers.storing.counting import history_ends

WEEK = timedelta(days=7)
MONTH = timedelta(days=30)
SUMMARY_FIELDS = [
    "price_listing_ago",
    "price_week_ago",
    "price_month_ago",
    "past_prices",
    "past_volume",
]


class PastTick(NamedTuple):
    """What a summary needs of a tick. A month of every word's is too many to load as models."""

    day: date
    price_before: Decimal
    volume: Decimal


def live_stocks() -> QuerySet[Stock]:
    """Select every open or halted stock, with its term."""
    return Stock.objects.live().select_related("term")


def latest_stock(term: Term) -> Stock | None:
    """Return the word's live stock or, failing that, the last that it had."""
    return Stock.objects.filter(term=term).order_by("pk").last()


def why_not_trading(term: Term) -> str:
    """Tell readers why a word is not trading. Empty if it is."""
    if stock := latest_stock(term):
        if stock.status == Stock.Status.OPEN:
            return "" if stock.takes_orders else "This word's past is being counted again."
        done = "halted trading in" if stock.status == Stock.Status.HALTED else "retired"
        return f"A curator has {done} this word. {stock.note}".strip()
    if history_ends() is None:
        return "Trading starts once the first weeks of papers have been loaded."
    if term.counted_at is None:
        return "This word's past is still being counted."
    if term.opens_itself:
        return "This word starts trading once a listing has used it."
    return "This word is counted, but a curator has not opened it for trading."


def summarise(stock: Stock, ticks: Sequence[Tick | PastTick]) -> None:
    """Set a stock's summary from its ticks, oldest first. A month of them is enough."""
    month_ago, week_ago = stock.day - MONTH, stock.day - WEEK
    month = [tick for tick in ticks if tick.day > month_ago]
    week = [tick for tick in month if tick.day > week_ago]
    stock.price_listing_ago = week[-1].price_before
    stock.price_week_ago = week[0].price_before
    stock.price_month_ago = month[0].price_before
    stock.past_prices = [float(f"{tick.price_before:.5g}") for tick in month]
    stock.past_volume = sum((tick.volume for tick in week), ZERO)
