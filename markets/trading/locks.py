"""Lock the market's rows in one order: the market, then stocks, then traders, then orders.

An order takes only its own stock and trader, so orders on different words never wait for each
other. Whatever spans words takes the market first.
"""

from markets.models import Stock
from papers.lib.locks import lock, locked


def lock_market() -> None:
    """Wait for any settlement, opening or retirement, and keep them out until the commit."""
    lock("market")


def lock_stock(term_id: int) -> Stock | None:
    """Lock and return a word's open or halted stock, if it has one."""
    return next(iter(locked(Stock.objects.live().filter(term=term_id))), None)


def lock_all_stocks() -> list[Stock]:
    """Lock the market, wait for the orders in progress too, and keep new ones out."""
    lock_market()
    return list(locked(Stock.objects.live()))
