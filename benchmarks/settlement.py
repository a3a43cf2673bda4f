"""Time opening, settling, ordering and auditing on a large market.

    python -m benchmarks.settlement [--traders 10000] [--positions 50000] [--listings 250]

It works in a throwaway database: SQLite, or one created beside DATABASE_URL's on PostgreSQL.
CPU time is this process's alone, so it leaves out a PostgreSQL server's.
"""

import argparse
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from decimal import Decimal

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from benchmarks.throwaway import throwaway_database
from markets.audit import audit
from markets.lifecycle.settlement import settle_due
from markets.models import Order, Position, Stock, Trader, Transfer
from markets.pricing.arithmetic import GRANT
from markets.pricing.holdings import Holding, trade
from markets.reports.movers import top_movers
from markets.reports.seasons import standings
from markets.trading.ledger import Posting, post, posting_for
from markets.trading.orders import place_order
from papers.arxiv.calendar import listing_days, next_listing_day
from papers.models import Backfill, Listing, Term, TermCount

PAPERS = 1000
LAST_HISTORY = date(2025, 3, 3)
chance = random.Random(1)


@contextmanager
def timed(label: str, times: int = 1) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = (time.perf_counter() - wall) / times, (time.process_time() - cpu) / times
    print(f"{label:<48}{wall * 1000:>10,.1f} ms{cpu * 1000:>10,.1f} ms CPU", flush=True)


def count_listing(day: date, rates: dict[int, int], *, history: bool) -> None:
    listing = Listing.objects.create(
        day=day, status=Listing.Status.COUNTED, is_history=history, counted_papers=PAPERS
    )
    TermCount.objects.bulk_create(
        TermCount(listing=listing, term_id=pk, papers=PAPERS, mentions=rate + chance.randint(-2, 2))
        for pk, rate in rates.items()
    )


@transaction.atomic
def add_traders(count: int, positions_each: int) -> None:
    """The record that their orders would have left, written in bulk. A third are shorts."""
    users = User.objects.bulk_create(
        User(email=f"trader{n}@example.org", handle=f"trader{n}") for n in range(count)
    )
    traders = Trader.objects.bulk_create(Trader(user=user) for user in users)
    stocks = list(Stock.objects.all())
    postings = [Posting(Transfer(trader=t, kind=Transfer.Kind.GRANT), GRANT) for t in traders]
    positions, orders = [], []
    for trader in traders:
        for stock in chance.sample(stocks, positions_each):
            side, shares = chance.choice([("buy", 2), ("buy", 2), ("short", -2)])
            deal = trade(stock.curve, Holding(), Decimal(shares))
            stock.price, stock.traded = deal.price, True
            postings.append(posting_for(deal, side, trader, stock))
            positions.append(Position(trader=trader, stock=stock, **deal.holding._asdict()))
            order = Order(trader=trader, term_id=stock.term_id, side=side, key=str(stock.pk))
            order.status, order.transfer = Order.Status.FILLED, postings[-1].transfer
            order.shares, order.credits = abs(deal.shares), deal.credits
            orders.append(order)
    post(postings)
    Position.objects.bulk_create(positions, 500)
    Order.objects.bulk_create(orders, 500)
    Stock.objects.bulk_update(stocks, ["price", "traded"])


def measure(traders: int, positions: int, listings: int) -> None:
    rates = {pk: chance.randint(3, 40) for pk in Term.objects.values_list("pk", flat=True)}
    days = listing_days(LAST_HISTORY - timedelta(days=400), LAST_HISTORY)[-listings:]
    for day in days:
        count_listing(day, rates, history=True)
    Backfill.objects.create(first_day=days[0], last_day=days[-1], ended_at=timezone.now())
    with timed(f"Open {len(rates)} words on {len(days)} listings"):
        settle_due()

    add_traders(traders, positions // traders)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    day = next_listing_day(LAST_HISTORY)
    count_listing(day, rates, history=False)
    with timed(f"Settle {traders:,} traders, {Position.objects.count():,} positions"):
        assert settle_due().settled == [day]

    day = next_listing_day(day)
    spikes = dict.fromkeys(list(rates)[::10], 900)
    count_listing(day, rates | spikes, history=False)
    with timed("Settle again, with a tenth of the words soaring"):
        assert settle_due().settled == [day]
    print(f"  ({Transfer.objects.filter(kind=Transfer.Kind.STOP_OUT).count():,} stop-outs)")

    users, terms = list(User.objects.all()[:200]), list(Term.objects.all())
    with timed("Place an order", len(users)):
        for user in users:
            place_order(user, chance.choice(terms), "buy", credits=100, key="timed")
    for label, read in [
        ("Settle with nothing due", settle_due),
        ("Read the top 12 movers", lambda: top_movers(12)),
        ("Read the top 50 of the all-time table", lambda: list(standings()[:50])),
    ]:
        with timed(label, 20):
            for _ in range(20):
                read()
    with timed("Audit"):
        assert audit().differences == []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traders", type=int, default=10_000)
    parser.add_argument("--positions", type=int, default=50_000)
    parser.add_argument("--listings", type=int, default=250, help="of history, at most 250")
    options = parser.parse_args()
    with throwaway_database():
        measure(options.traders, options.positions, options.listings)


if __name__ == "__main__":
    main()
