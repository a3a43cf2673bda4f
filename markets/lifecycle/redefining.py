"""Whether a word's forms may change, which changes what its price is a price of."""

from markets.trading.locks import lock_market, lock_stock
from papers.models import Term


def why_forms_are_frozen(term: Term) -> str:
    """Empty if they may change: a word that nobody has traded is simply opened afresh.

    Ask in the transaction that changes them. It keeps orders for the word out until the commit.
    """
    lock_market()
    stock = lock_stock(term.pk)
    if stock and stock.traded:
        return (
            "This word has been traded, so what it matches cannot change. "
            "Retire it in the admin, change it, and then open it again."
        )
    return ""
