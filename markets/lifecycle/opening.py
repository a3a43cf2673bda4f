"""Open words for trading, at the index that their history leads to."""

from collections.abc import Sequence
from datetime import date

from django.conf import settings
from django.db import models, transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet, Sum

from markets.models import Order, Settlement, Stock, Tick
from markets.pricing.arithmetic import Count, replay
from markets.pricing.errors import MarketError
from markets.status.prices import summarise
from markets.trading.locks import lock_market
from papers.lib.locks import locked
from papers.models import CacheVersion, Listing, Term, TermCount
from papers.storing.counting import history_ends

HISTORY_LISTINGS = 250
# An imported day with fewer papers is probably a sample, whose rates would mislead.
FULL_LISTING = 300
WORDS_PER_TRANSACTION = 10

NO_MENTION = f"No paper in the last {HISTORY_LISTINGS} listings used this word, so it has no price."


def history_days() -> list[date]:
    """Return the listings that a word opened now would replay, oldest first.

    They stop short of the first that has yet to be pulled. Settlement will apply that one.
    """
    pulled = Settlement.objects.aggregate(day=Max("day"))["day"] or date.min
    listings = Listing.objects.with_counts().exclude(is_history=True, counted_papers=0)
    if due := Listing.objects.to_settle().filter(day__gt=pulled).order_by("day").first():
        listings = listings.filter(day__lt=due.day)
    if listings.filter(counted_papers__gte=FULL_LISTING).exists():
        listings = listings.exclude(status=Listing.Status.IMPORTED, counted_papers__lt=FULL_LISTING)
    return sorted(listings.order_by("-day").values_list("day", flat=True)[:HISTORY_LISTINGS])


def read_counts(term: Term, days: Sequence[date]) -> dict[date, Count]:
    """Return a word's count in each of these listings, oldest first."""
    rows = TermCount.objects.filter(term=term, listing__in=days).order_by("listing")
    return {day: Count(*row) for day, *row in rows.values_list("listing", "papers", "mentions")}


@transaction.atomic
def open_word(term: Term) -> Stock:
    """Open a word, or a retired one again. Raises `MarketError` with the reason if it cannot be."""
    lock_market()
    term.refresh_from_db()
    if Stock.objects.live().filter(term=term).exists():
        raise MarketError("This word is already on the market.")
    if history_ends() is None:
        raise MarketError("No word opens until the first back-fill or import has ended.")
    if term.counted_at is None:
        raise MarketError("This word's past is still being counted.")
    stock = Stock(term=term)
    if not _replay_history(stock, history_days(), _history_version()):
        raise MarketError(NO_MENTION)
    CacheVersion.objects.renew(CacheVersion.CONTENT)
    return stock


def open_due_words() -> int:
    """Open the words that `opens_itself`, and reopen untraded ones whose history changed.

    Return how many words that was. A few at a time, so that traders are not kept waiting.
    """
    if history_ends() is None:
        return 0
    opened = 0
    while _overtaken(_history_version()).exists():
        with transaction.atomic():
            lock_market()
            days, version = history_days(), _history_version()
            stocks = locked(_overtaken(version).select_related("term"))
            for stock in stocks[:WORDS_PER_TRANSACTION]:
                stock.ticks.all().delete()
                if _replay_history(stock, days, version):
                    opened += 1
                else:
                    orders = Order.objects.filter(term=stock.term)
                    orders.end(Order.Status.REFUSED, "not_trading", NO_MENTION)
                    stock.delete()
    # The first question is the cheaper, and usually settles it.
    while _ready_to_open().exists() and _ready_to_open(history_days()).exists():
        with transaction.atomic():
            lock_market()
            days, version = history_days(), _history_version()
            for term in _ready_to_open(days)[:WORDS_PER_TRANSACTION]:
                opened += _replay_history(Stock(term=term), days, version)
    return opened


def _history_version() -> str:
    """Return a value that changes whenever a day of history is added or counted again."""
    history = Listing.objects.with_counts().filter(is_history=True)
    totals = history.aggregate(n=models.Count("day"), p=Sum("counted_papers"), t=Max("counted_at"))
    return " ".join(str(value) for value in totals.values())


def _overtaken(version: str) -> QuerySet[Stock]:
    untraded = Stock.objects.live().filter(traded=False, term__counted_at__isnull=False)
    return untraded.filter(~Q(history_version=version) | ~Q(term_counted_at=F("term__counted_at")))


def _ready_to_open(days: Sequence[date] | None = None) -> QuerySet[Term]:
    """Select the words that would open by themselves on these listings, or on any."""
    mentioned = TermCount.objects.filter(term=OuterRef("pk"), mentions__gt=0)
    if days is not None:
        mentioned = mentioned.filter(listing__in=days)
    never_opened = Term.objects.filter(opens_itself=True, counted_at__isnull=False, stocks=None)
    return never_opened.filter(Exists(mentioned)).order_by("pk")


def _replay_history(stock: Stock, days: Sequence[date], version: str) -> bool:
    """Save the stock as these listings leave it. False, and nothing saved, if none mentions it."""
    counts = read_counts(stock.term, days)
    if stock.term.counted_at is None or not any(count.mentions for count in counts.values()):
        return False
    indexes = replay(list(counts.values()))
    ticks = [
        Tick(
            stock=stock,
            day=day,
            papers=count.papers,
            mentions=count.mentions,
            index=index,
            price_before=before,
            price=index,
            replayed=True,
            floored=True,
            market_depth=settings.MARKET_DEPTH,
        )
        for (day, count), before, index in zip(
            counts.items(), [indexes[0], *indexes[:-1]], indexes, strict=True
        )
    ]
    stock.price = stock.index = stock.opening_index = indexes[-1]
    stock.depth = settings.MARKET_DEPTH / stock.opening_index
    stock.day = ticks[-1].day
    stock.history_version, stock.term_counted_at = version, stock.term.counted_at
    summarise(stock, ticks)
    stock.save()
    Tick.objects.bulk_create(ticks)
    return True
