"""Keep the definition of a traded word from changing under its holders."""

from markets.trading.locks import lock_market, lock_stock
from papers.models import Term


def why_forms_are_frozen(term: Term) -> str:
    """Say why a word's definition cannot change. Empty if nobody has traded it.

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
