"""Work out when digests are due, and for which readers."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from allauth.account.models import EmailAddress
from django.conf import settings
from django.db.models import Exists, F, Max, Min, OuterRef, Q, QuerySet

from accounts.models import Frequency, Subscription, Trouble, User, Watch
from markets.status.hours import unsettled_days
from papers.arxiv import calendar
from papers.fetching.schedule import latest_ready_day
from papers.fetching.state import current_activity
from papers.models import Listing, Paper
from papers.storing.counting import missing_days

WEEKLY_HOUR = 8  # For a weekly reader who has named none.
# From a listing's first papers, at 22:35 in New York, to past 06:00, when one source suffices.
WAIT_FOR_LISTING = timedelta(hours=8)
WAIT_FOR_PRICES = timedelta(minutes=5)


@dataclass(frozen=True)
class DigestRun:
    """When the newest listing was ready for digests, and any reason for them to wait."""

    ready_at: datetime | None  # When the newest listing was counted, or given up on.
    delay: str  # Why digests should wait, as a sentence. Empty if they need not.


def current_run(now: datetime) -> DigestRun:
    counted_at = Listing.objects.to_settle().aggregate(at=Max("counted_at"))["at"]
    incomplete = Listing.objects.filter(status=Listing.Status.INCOMPLETE)
    news = Paper.objects.filter(listed_on__in=list(incomplete.values_list("day", flat=True)))
    starts = news.values_list("listed_on").annotate(at=Min("arrived_at"))
    deadlines = {day: at + WAIT_FOR_LISTING for day, at in starts if at}
    passed = [at for at in [counted_at, *deadlines.values()] if at and at <= now]

    delay = ""
    if arriving := [day for day, deadline in deadlines.items() if deadline > now]:
        delay = f"The listing of {calendar.spell_day(max(arriving))} is still arriving."
    elif _is_catching_up(now):
        delay = "New papers are being fetched."
    elif counted_at and now < counted_at + WAIT_FOR_PRICES and unsettled_days().exists():
        delay = "The newest listing is about to settle."
    return DigestRun(max(passed, default=None), delay)


def _is_catching_up(now: datetime) -> bool:
    """Tell whether missed listings are being fetched, which should all go in one digest."""
    activity = current_activity()
    is_imminent = activity.next_attempt and activity.next_attempt <= now + timedelta(seconds=5)
    return bool((activity.running or is_imminent) and missing_days(latest_ready_day(now)))


def next_slot(subscription: Subscription, zone: str, after: datetime) -> datetime | None:
    """Return the time of the reader's next digest, or None if they chose no hour.

    An hour that the clocks skip comes an hour later, and one that they repeat comes once.
    """
    is_weekly = subscription.frequency == Frequency.WEEKLY
    hour = WEEKLY_HOUR if is_weekly and subscription.hour is None else subscription.hour
    if hour is None or subscription.frequency == Frequency.OFF:
        return None
    clock = ZoneInfo(zone)
    days = (after.astimezone(clock).date() + timedelta(days=n) for n in range(9))
    slots = (
        datetime.combine(day, time(hour), clock).astimezone(UTC)
        for day in days
        if not is_weekly or day.weekday() == subscription.weekday
    )
    return next(slot for slot in slots if slot > after)


def follow_time_zones(now: datetime) -> None:
    """Move the next digest of each reader who has changed time zone."""
    moved = Subscription.objects.filter(due_at__gt=now).exclude(zone=F("user__time_zone"))
    for subscription in moved.select_related("user"):
        zone = subscription.user.time_zone
        Subscription.objects.filter(pk=subscription.pk, turn=subscription.turn).update(
            turn=F("turn") + 1, zone=zone, due_at=next_slot(subscription, zone, now)
        )


def reachable_readers() -> QuerySet[User]:
    readers = User.objects.filter(is_active=True)
    if not settings.SENDS_MAIL:
        return readers
    addresses = EmailAddress.objects.filter(user=OuterRef("pk"), email=OuterRef("email"))
    return readers.filter(Exists(addresses.filter(verified=True)))


def subscribed_readers() -> QuerySet[User]:
    watchers = reachable_readers().filter(Exists(Watch.objects.filter(user=OuterRef("pk"))))
    return watchers.exclude(subscription__frequency=Frequency.OFF)


def due_readers(run: DigestRun, now: datetime, *, retry: bool = False) -> QuerySet[User]:
    """Select the readers who are due a digest. `retry` skips the wait after a failure."""
    scheduled = Q(subscription__due_at__lte=now)
    if run.ready_at:
        is_news = Q(subscription__edition=None) | Q(subscription__edition__lt=run.ready_at)
        scheduled |= Q(subscription__due_at=None) & is_news
    again = Q(subscription__retry_at__lte=now) | ~Q(subscription__failed_address=F("email"))
    if retry:
        again |= Q(subscription__trouble__in=[Trouble.SERVER, Trouble.RELAY, Trouble.DEFERRED])
    has_failed = Q(subscription__retry_at__isnull=False)
    return subscribed_readers().filter((~has_failed & scheduled) | (has_failed & again))


def server_retry_at(now: datetime) -> datetime | None:
    """Return when to try the mail server again, if any digest found it down."""
    waiting = Subscription.objects.filter(trouble=Trouble.SERVER, retry_at__gt=now)
    retry_at: datetime | None = waiting.aggregate(at=Max("retry_at"))["at"]
    return retry_at
