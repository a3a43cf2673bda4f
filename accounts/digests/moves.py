"""How the words that a reader holds or watches have moved."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from accounts.digests.choosing import Reader
from accounts.models import Frequency, Kind
from markets.models import Position, Stock
from markets.pricing.formatting import show_price, show_shares, show_signed
from markets.status.prices import live_stocks


class Move(NamedTuple):
    word: str
    slug: str
    price: str
    change: str  # As in "+1.2%".
    holding: str  # As in "You hold 20". Empty if the word is only watched.

    @property
    def is_rise(self) -> bool:
        return self.change.startswith("+")


def load_stocks() -> dict[str, Stock]:
    return {stock.term.slug: stock for stock in live_stocks()}


def load_holdings(readers: Sequence[Reader]) -> dict[int, dict[str, Decimal]]:
    """Each reader's shares, by the word's slug."""
    holdings: dict[int, dict[str, Decimal]] = defaultdict(dict)
    positions = Position.objects.filter(trader__user__in=[reader.user for reader in readers])
    for user, slug, shares in positions.values_list("trader__user", "stock__term__slug", "shares"):
        holdings[user][slug] = shares
    return holdings


def list_moves(reader: Reader, held: dict[str, Decimal], stocks: dict[str, Stock]) -> list[Move]:
    """Held words first, and then by the size of the move."""
    if reader.user.just_the_papers:
        return []
    watched = {watch.value for watch in reader.watchlist.watches if watch.kind == Kind.WORD}
    is_weekly = reader.subscription.frequency == Frequency.WEEKLY
    changes = {
        slug: stocks[slug].change_week if is_weekly else stocks[slug].change_listing
        for slug in (watched | held.keys()) & stocks.keys()
    }
    return [
        Move(
            word=stocks[slug].term.name,
            slug=slug,
            price=show_price(stocks[slug].price),
            change=f"{show_signed(changes[slug], 1)}%",
            holding=_describe(held.get(slug)),
        )
        for slug in sorted(changes, key=lambda slug: (slug not in held, -abs(changes[slug]), slug))
    ]


def _describe(shares: Decimal | None) -> str:
    if not shares:
        return ""
    return f"You {'hold' if shares > 0 else 'are short'} {show_shares(abs(shares))}"
