"""Move credits, which nothing else does. Callers hold the traders' locks, inside a transaction."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from markets.models import Entry, Position, Stock, Trader, Transfer
from markets.pricing.arithmetic import ZERO
from markets.pricing.holdings import Deal, close_at_index, close_at_market
from papers.lib.locks import locked

BATCH = 500


class Posting(NamedTuple):
    """A transfer, and what it adds to its trader's cash and locks. The house is the other side."""

    transfer: Transfer
    cash: Decimal
    lock: Decimal = ZERO


def post(postings: Sequence[Posting]) -> None:
    """Write the transfers and their entries, and bring each trader's cash up to date.

    Postings for one trader must share one `Trader` instance.
    """
    entries = []
    for transfer, cash, lock in postings:
        transfer.trader.cash += cash
        transfer.trader.has_traded |= transfer.stock is not None
        transfer.cash_after = transfer.trader.cash
        transfer.credits = abs(cash + lock)
        transfer.append()
        sides = {Entry.Account.CASH: cash, Entry.Account.LOCK: lock}
        sides[Entry.Account.HOUSE] = -cash - lock
        entries += [
            Entry(transfer=transfer, account=side, amount=amount)
            for side, amount in sides.items()
            if amount
        ]
    Entry.objects.bulk_create(entries, BATCH)
    for trader in {posting.transfer.trader for posting in postings}:
        trader.save(update_fields=["cash", "has_traded"])


def posting_for(deal: Deal, kind: str, trader: Trader, stock: Stock) -> Posting:
    transfer = Transfer(
        trader=trader,
        kind=kind,
        stock=stock,
        shares=deal.shares,
        price_after=deal.price,
        day=stock.day,
    )
    return Posting(transfer, deal.cash, deal.lock)


def move_price(stock: Stock, deal: Deal) -> None:
    """Save the price and the volume that a trade leaves."""
    stock.price, stock.traded = deal.price, True
    stock.volume_since_listing += deal.credits
    stock.save(update_fields=["price", "traded", "volume_since_listing"])


def close_positions(
    positions: Sequence[Position], stocks: Iterable[Stock], kind: Transfer.Kind
) -> list[Posting]:
    """Close positions at the index or, to wind up an account, at the market. Lock stocks first."""
    stock_by_id = {stock.pk: stock for stock in stocks}
    owners = locked(Trader.objects.all())
    traders = owners.in_bulk({position.trader_id for position in positions})
    postings = []
    for position in positions:
        stock = stock_by_id[position.stock_id]
        if kind == Transfer.Kind.WIND_UP:
            deal = close_at_market(stock.curve, position.holding)
            move_price(stock, deal)
        else:
            deal = close_at_index(stock.curve, position.holding)
        postings.append(posting_for(deal, kind, traders[position.trader_id], stock))
    post(postings)
    Trader.objects.filter(pk__in=traders).update(has_news=True)
    for start in range(0, len(positions), BATCH):
        Position.objects.filter(pk__in=[p.pk for p in positions[start : start + BATCH]]).delete()
    return postings
