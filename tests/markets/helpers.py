"""Shortcuts for market tests. The market reads only counts, so these store no papers."""

from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from markets.audit import audit
from markets.lifecycle.settlement import settle_due
from markets.models import Stock
from markets.trading.orders import place_order
from papers.arxiv import calendar
from papers.models import Backfill, Listing, Term, TermCount
from tests.factories import MONDAY

FRIDAY_BEFORE = MONDAY - timedelta(days=3)


def word(slug, **fields):
    defaults = {"name": slug, "opens_itself": True, "counted_at": timezone.now()} | fields
    return Term.objects.get_or_create(slug=slug, defaults=defaults)[0]


def count(day=None, papers=1000, *, history=False, imported=False, **mentions):
    """Freeze a listing's counts, by default for the next listing day."""
    day = day or calendar.next_listing_day(Listing.objects.latest("day").day)
    for slug in mentions:
        word(slug)
    fields = {
        "status": Listing.Status.IMPORTED if imported else Listing.Status.COUNTED,
        "is_history": history or imported,
        "counted_papers": papers,
        "counted_at": timezone.now(),
    }
    listing, _ = Listing.objects.update_or_create(day=day, defaults=fields)
    listing.counts.all().delete()
    TermCount.objects.bulk_create(
        TermCount(listing=listing, term=term, papers=papers, mentions=mentions.get(term.slug, 0))
        for term in Term.objects.exclude(counted_at=None)
    )
    if history or imported:
        Backfill.objects.create(first_day=day, last_day=day, ended_at=timezone.now())
    return day


def open_agent(**others):
    """Open "agent" at 50, and any other words at the rates given."""
    count(FRIDAY_BEFORE, history=True, agent=50, **others)
    settle_due()
    return word("agent")


def settle(day=None, papers=1000, **mentions):
    day = count(day, papers, **mentions)
    settle_due()
    return day


def stock(slug="agent"):
    return Stock.objects.live().get(term__slug=slug)


def order(user, side, shares=None, slug="agent", **options):
    options.setdefault("key", uuid4().hex)
    return place_order(user, word(slug), side, shares=shares, **options)


def assert_books_agree():
    assert audit().differences == []
