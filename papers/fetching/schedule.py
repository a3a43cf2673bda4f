"""Decide when to ask arXiv, and how far back."""

from datetime import date, datetime, time, timedelta

from django.db.models import Max, Min

from papers.arxiv import calendar
from papers.fetching.completeness import GIVE_UP, ONE_SOURCE_SUFFICES
from papers.models import FetchState, Listing
from papers.storing.counting import CATCH_UP

# New York time. arXiv's cache keeps a reply that was asked for too soon, hence the spare minutes.
OAI_READY = time(22, 35)
FEEDS_READY = time(0, 2)
REREAD = time(12)

WEEK = timedelta(days=7)
SATURDAY = 5
FIRST_RETRY = timedelta(minutes=2)
LONGEST_RETRY = timedelta(hours=1)
SLOWEST = 6  # From this many retries on, each waits the longest.
# Listings read before the first that is wanted, to learn where its ids start despite holidays.
MARGIN = 3


def is_due(state: FetchState, now: datetime) -> bool:
    if state.forbidden or state.is_paused:
        return False
    return state.next_attempt_at is None or now >= state.next_attempt_at


def latest_ready_day(now: datetime) -> date:
    """Return the newest listing that a source should have."""
    day = calendar.latest_announced_day(now)
    return day if now >= _oai_ready_at(day) else calendar.previous_listing_day(day)


def next_attempt(now: datetime, retries: int, undecided: list[date]) -> datetime:
    """Return when a source or a rule next changes, or sooner if there is a failure to retry."""
    moments = [
        _oai_ready_at(calendar.next_listing_day(latest_ready_day(now))),
        calendar.eastern(_latest_reread_day(now) + calendar.DAY, REREAD),
    ]
    for day in undecided:
        moments += [calendar.eastern(day, t) for t in (FEEDS_READY, ONE_SOURCE_SUFFICES, GIVE_UP)]
    if retries:
        moments.append(now + min(FIRST_RETRY * 2 ** (min(retries, SLOWEST) - 1), LONGEST_RETRY))
    return min(moment for moment in moments if moment > now)


def is_late(day: date, now: datetime) -> bool:
    """Say whether both sources should have a listing by now."""
    return now >= calendar.eastern(day, FEEDS_READY)


def reread_is_due(state: FetchState, now: datetime) -> bool:
    last_due = calendar.eastern(_latest_reread_day(now), REREAD)
    return state.reread_at is None or state.reread_at < last_due


def first_day_to_reread(state: FetchState, now: datetime, *, by_hand: bool) -> date:
    """Return the oldest listing that an attempt reads again, even if it has been counted."""
    today = calendar.eastern_date(now)
    is_reread = reread_is_due(state, now)
    days = [today - WEEK if is_reread else latest_ready_day(now)]
    if by_hand or (is_reread and today.weekday() == SATURDAY):
        gappy = Listing.objects.filter(missing_ids__gt=0, day__gte=today - CATCH_UP - WEEK)
        days.append(gappy.aggregate(day=Min("day"))["day"] or date.max)
    return min(days)


def harvest_start(day: date, first_day: date) -> date:
    """Return where a harvest must start to cover a day: on the last listing before it."""
    earlier = Listing.objects.filter(status=Listing.Status.COUNTED, day__lt=day, day__gte=first_day)
    last: date | None = earlier.aggregate(day=Max("day"))["day"]
    return last or listings_before(first_day, MARGIN)


def listings_before(day: date, count: int) -> date:
    for _ in range(count):
        day = calendar.previous_listing_day(day)
    return day


def _oai_ready_at(day: date) -> datetime:
    return calendar.eastern(day - calendar.DAY, OAI_READY)


def _latest_reread_day(now: datetime) -> date:
    today = calendar.eastern_date(now)
    return today if now >= calendar.eastern(today, REREAD) else today - calendar.DAY
