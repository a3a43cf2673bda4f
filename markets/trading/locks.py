"""The order in which rows are locked: the market, then words, then traders, then orders.

An order takes only its own word and trader, so orders on different words never wait for each
other. Whatever spans words takes the market first. SQLite has one write lock, which a
transaction takes as it begins, so there all of this is already so.
"""

from markets.models import Stock
from papers.models import CacheVersion


def lock_market() -> None:
    """Wait for any settlement, opening or retirement, and keep them out until the commit."""
    CacheVersion.objects.renew("market")


def lock_all_stocks() -> list[Stock]:
    """Wait for the orders in progress too, and keep new ones out."""
    lock_market()
    return list(Stock.objects.live().locked())
