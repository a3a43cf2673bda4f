"""Tell whether the market is open, from the clock and the listings alone."""

from dataclasses import dataclass
from datetime import date, datetime

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from markets.models import Settlement
from papers.arxiv import calendar
from papers.models import Listing
from papers.storing.counting import missing_days

# Every order asks, so the usual answer takes one statement: no counted listing is waiting, and
# the latest that is due has settled or came as history.
UP_TO_DATE = """
    WITH settled AS (
        SELECT COALESCE(MAX(day), '0001-01-01') AS day
        FROM markets_settlement WHERE finished_at IS NOT NULL
    )
    SELECT 1 FROM settled
    WHERE NOT EXISTS (
        SELECT 1 FROM papers_listing AS listing
        WHERE status = 'counted' AND NOT is_history AND listing.day > settled.day
    ) AND (
        settled.day >= %s
        OR EXISTS (SELECT 1 FROM papers_backfill WHERE ended_at IS NOT NULL AND last_day >= %s)
    )
"""


@dataclass(frozen=True)
class Hours:
    open: bool
    reason: str
    changes_at: datetime | None = None  # None if it never will, or should at any moment.


def unsettled_days() -> QuerySet[Listing, date]:
    """Return the counted listings that have yet to finish settling, oldest first."""
    finished = Settlement.objects.exclude(finished_at=None).order_by("-day").values("day")[:1]
    due = Listing.objects.to_settle().filter(day__gt=Coalesce(Subquery(finished), date.min))
    return due.order_by("day").values_list("day", flat=True)


def market_hours() -> Hours:
    now = timezone.now()
    latest = calendar.latest_announced_day(now)
    due = latest if settings.ARXIV_FETCH else date.min
    if not _is_up_to_date(due) and (closed := _explain_closing(due, now)):
        return closed
    if not settings.ARXIV_FETCH:
        return Hours(True, "The market is open.")
    closes = calendar.announced_at(calendar.next_listing_day(latest))
    return Hours(True, "The market is open until arXiv announces its next listing.", closes)


def _is_up_to_date(due: date) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(UP_TO_DATE, [due.isoformat()] * 2)
        return cursor.fetchone() is not None


def _explain_closing(due: date, now: datetime) -> Hours | None:
    """Say why the market is closed. None if it is open, as it is after a holiday."""
    closed = "The market is closed until the listing of"
    # A listing only ever goes from missing to unsettled to settled. Asking in that order means
    # that it cannot slip between the two questions.
    if missing := missing_days(due):
        expected = calendar.expected_at(missing[-1])
        reason = f"{closed} {calendar.spell_day(missing[0])} has been counted."
        return Hours(False, reason, expected if expected > now else None)
    if day := unsettled_days().first():
        return Hours(False, f"{closed} {calendar.spell_day(day)} has settled.")
    return None
