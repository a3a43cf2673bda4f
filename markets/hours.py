"""Whether the market is open. It follows from the clock and the listings, not from a job."""

from dataclasses import dataclass
from datetime import date, datetime

from django.conf import settings
from django.db.models import QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.dateformat import format as format_date

from markets.models import Settlement
from papers import calendar
from papers.counting import missing_days
from papers.models import Listing


@dataclass(frozen=True)
class Hours:
    open: bool
    reason: str
    changes_at: datetime | None = None  # None if it never will, or should at any moment.


def unsettled_days() -> QuerySet[Listing, date]:
    """The counted listings that have yet to finish settling, oldest first."""
    finished = Settlement.objects.exclude(finished_at=None).order_by("-day").values("day")[:1]
    due = Listing.objects.to_settle().filter(day__gt=Coalesce(Subquery(finished), date.min))
    return due.order_by("day").values_list("day", flat=True)


def market_hours() -> Hours:
    now = timezone.now()
    latest = calendar.latest_announced_day(now)
    # A listing only ever goes from missing to unsettled to settled. Asking in that order means
    # that it cannot slip between the two questions.
    if settings.ARXIV_FETCH and (missing := missing_days(latest)):
        expected = calendar.expected_at(missing[-1])
        reason = f"The market is closed until the listing of {_name(missing[0])} has been counted."
        return Hours(False, reason, expected if expected > now else None)
    if day := unsettled_days().first():
        return Hours(False, f"The market is closed until the listing of {_name(day)} has settled.")
    if not settings.ARXIV_FETCH:
        return Hours(True, "The market is open.")
    closes = calendar.announced_at(calendar.next_listing_day(latest))
    return Hours(True, "The market is open until arXiv announces its next listing.", closes)


def _name(day: date) -> str:
    return format_date(day, "l j F")
