"""Halt, reopen and retire words. Each raises `MarketError` with the reason if it cannot.

Opening one is in `markets.lifecycle.opening`.
"""

from django.db import transaction
from django.utils import timezone

from markets.models import Order, Stock, Transfer
from markets.pricing.errors import MarketError
from markets.status.hours import market_hours
from markets.status.prices import why_not_trading
from markets.trading.ledger import close_positions
from markets.trading.locks import lock_market, lock_stock
from papers.models import CacheVersion, Term

MAX_NOTE_LENGTH = 200


@transaction.atomic
def halt_word(term: Term, note: str = "") -> Stock:
    """Halt a word and refuse its queued orders. Listings still move it and stop shorts out."""
    stock = _lock(term)
    _set_status(stock, Stock.Status.HALTED, note)
    return stock


@transaction.atomic
def reopen_word(term: Term) -> Stock:
    """End a halt."""
    stock = _lock(term)
    if stock.status != Stock.Status.HALTED:
        raise MarketError("This word is not halted.")
    _set_status(stock, Stock.Status.OPEN, "")
    return stock


@transaction.atomic
def retire_word(term: Term, note: str = "") -> Stock:
    """Close every position at the index, and take the word off the market."""
    stock = _lock(term)
    if not (hours := market_hours()).open:
        raise MarketError(f"A word can be retired only while the market is open. {hours.reason}")
    close_positions(list(stock.positions.order_by("pk")), [stock], Transfer.Kind.RETIREMENT)
    stock.retired_at = timezone.now()
    _set_status(stock, Stock.Status.RETIRED, note)
    return stock


def _lock(term: Term) -> Stock:
    lock_market()
    stock = lock_stock(term.pk)
    if stock is None:
        raise MarketError("This word is not on the market.")
    return stock


def _set_status(stock: Stock, status: Stock.Status, note: str) -> None:
    if len(note) > MAX_NOTE_LENGTH:
        raise MarketError(f"Keep the note to {MAX_NOTE_LENGTH} characters.")
    stock.status, stock.note = status, note
    stock.save(update_fields=["status", "note", "retired_at"])
    if status != Stock.Status.OPEN:
        orders = Order.objects.filter(term=stock.term)
        orders.end(Order.Status.REFUSED, "not_trading", why_not_trading(stock.term))
    CacheVersion.objects.renew(CacheVersion.CONTENT)
