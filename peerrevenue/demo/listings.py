"""Publish the demo's invented listings, through the same steps as real ones."""

from collections.abc import Iterator
from datetime import date, time, timedelta

from django.db import transaction
from django.utils import timezone

from markets.lifecycle.settlement import settle_due
from papers.arxiv import calendar
from papers.arxiv.records import Record
from papers.models import Backfill, DaySource, Listing, Paper
from papers.storing.counting import count_listing
from papers.storing.ingest import store_papers
from papers.storing.term_history import count_new_terms
from peerrevenue.demo import club, visitor
from peerrevenue.demo.generator import invent_listing
from peerrevenue.demo.traders import let_a_trader_open_a_phrase, let_traders_trade

FIRST_LISTINGS = 60
HISTORY = 35  # Of those, how many come before the market opens.
PHRASE_OPENS = 50  # The listing before which a trader opens a phrase.
FIRST_NUMBER = 90_001  # In each month's ids: far above any that arXiv has given.
NUMBERS_A_DAY = 300


def next_day() -> date:
    if last := Listing.objects.last_counted_day():
        return calendar.next_listing_day(last)
    today = _today()
    return calendar.listing_days(today - timedelta(weeks=FIRST_LISTINGS), today)[-FIRST_LISTINGS]


def due_days() -> list[date]:
    return calendar.listing_days(next_day(), _today())


def preview_newest() -> None:
    """Store today's papers ahead of their turn, to be read while the past is being invented."""
    if days := due_days():
        _store(days[-1], Listing.objects.with_counts().count() + len(days) - 1)


def publish(day: date) -> None:
    """Store, count and settle a day's listing. Repeating it changes nothing."""
    number = Listing.objects.with_counts().filter(day__lt=day).count()
    is_history = number < HISTORY
    if number == HISTORY:
        _open_the_market(before=day)
        visitor.open_positions()
    if number == PHRASE_OPENS:
        let_a_trader_open_a_phrase()
    if not is_history:
        let_traders_trade(day, number - HISTORY)
    _store(day, number)
    count_listing(day, history=is_history)
    count_new_terms()
    settle_due()


def is_furnished() -> bool:
    return club.club_exists()


@transaction.atomic
def furnish() -> None:
    """Give the visitor a library and a journal club, once there are papers to choose from."""
    latest = Listing.objects.with_counts().latest("day").day
    visitor.fill_library(latest)
    club.start_club(latest)


def _today() -> date:
    return calendar.eastern_date(timezone.now())


def _open_the_market(before: date) -> None:
    history = Listing.objects.filter(day__lt=before)
    Backfill.objects.get_or_create(
        first_day=history.earliest("day").day,
        last_day=history.latest("day").day,
        defaults={"ended_at": timezone.now()},
    )
    settle_due()


def _store(day: date, number: int) -> None:
    if not Paper.objects.filter(listed_on=day).exists():  # A listing fits in one transaction.
        store_papers(_invent_records(day, number), news=number >= FIRST_LISTINGS)


def _invent_records(day: date, number: int) -> Iterator[Record]:
    first = FIRST_NUMBER + NUMBERS_A_DAY * (day.day - 1)
    titles = Paper.objects.values_list("title", flat=True)
    for serial, paper in enumerate(invent_listing(day, number, titles), first):
        yield Record(
            arxiv_id=f"{day:%y%m}.{serial}",
            title=paper.title,
            abstract=paper.abstract,
            authors=paper.authors,
            categories=paper.categories,
            comments=paper.comments,
            listed_on=day,
            day_source=DaySource.OBSERVED,
            submitted_at=calendar.eastern(calendar.previous_listing_day(day), time(9)),
        )
