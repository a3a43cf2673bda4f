"""Correct stored times that lie in the future, as they do after a fast clock is put right.

Left alone, they would stop the schedule, keep the market open and hold back every digest.
Leases, queued mail and paper requests need nothing here: each ignores a time that is too far off.
"""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Model, Q, QuerySet
from django.utils import timezone

from accounts.digests.records import BACK_OFF
from accounts.digests.schedule import next_slot
from accounts.library.uploads import RETRY_AFTER
from accounts.models import (
    Digest,
    ImportItem,
    ImportUpload,
    LibraryImport,
    Membership,
    SavedPaper,
    Subscription,
    Suggestion,
    Watch,
)
from markets.models import Opening, Stock
from papers.arxiv import calendar
from papers.fetching.backfill import undo_plan
from papers.fetching.completeness import NO_PAPERS
from papers.models import CacheVersion, Fetch, FetchState, Listing, Outage, Paper, PaperChange

logger = logging.getLogger(__name__)

# The clocks of a site's machines may differ by this much.
SLACK = timedelta(minutes=5)
DAY = timedelta(days=1)
LONGEST_DIGEST_WAIT = timedelta(days=8)

# The records of when something happened that later work is compared with.
PAST_TIMES: list[tuple[type[Model], str]] = [
    (Paper, "arrived_at"),
    (PaperChange, "noticed_at"),
    (Listing, "counted_at"),
    (Outage, "since"),
    (Watch, "created_at"),
    (Opening, "created_at"),
    (Stock, "opened_at"),
    (Membership, "joined_at"),
    (Suggestion, "created_at"),
    (LibraryImport, "created_at"),
    (Digest, "created_at"),
    (Subscription, "edition"),
    (Subscription, "starts_at"),
    (Subscription, "covered_until"),
]


def correct_future_times() -> None:
    """Bring such times back to now. With none, this only reads."""
    now = timezone.now()
    changed = _restart_schedule(now)
    # Papers are dated by arXiv. If they are in the future too, it is our clock that is behind.
    if not Listing.objects.with_counts().filter(day__gt=now.date() + DAY).exists():
        changed += _reopen_listings(now) + _reschedule_readers(now)
        for model, field in PAST_TIMES:
            changed += _bring_back(model._default_manager.all(), field, now)
        if changed:  # There are too many to read at every turn.
            changed += _bring_back(SavedPaper.objects.all(), "saved_at", now)
    if changed:
        logger.warning("Corrected %d stored times that lay in the future.", changed)
        CacheVersion.objects.renew(CacheVersion.CONTENT)


def _bring_back(rows: QuerySet[Any], field: str, now: datetime, wait: timedelta = SLACK) -> int:
    """Set a field to now wherever it is more than `wait` ahead. Return how many rows that was."""
    ahead = rows.filter(**{f"{field}__gt": now + wait})
    return ahead.update(**{field: now}) if ahead.exists() else 0


def _restart_schedule(now: datetime) -> int:
    """Fetch at once if the last fetch, or any plan, was made by a later clock."""
    too_late = now + DAY + timedelta(hours=2)  # Nothing is planned more than a day ahead.
    plans = Q(next_attempt_at__gt=too_late) | Q(paused_until__gt=too_late)
    fetches = Fetch.objects.filter(started_at__gt=now + SLACK)
    if not (fetches.exists() or FetchState.objects.filter(plans).exists()):
        return 0
    with transaction.atomic():
        fetches.update(started_at=now, ended_at=now)
        state = FetchState.objects.load()
        state.record(
            next_attempt_at=None,
            paused_until=None,
            reread_at=None,
            history_retry_at=None,
            retries=0,
        )
        today = now.date()
        if state.harvest_reached and state.harvest_reached > today:
            state.record(harvest_since=None, harvest_reached=None)
        if state.first_day and not Listing.objects.with_counts().exists():
            undo_plan(state, None)
    return 1


def _reopen_listings(now: datetime) -> int:
    """Forget what fetching decided about days that are not over. A curator's holidays stay."""
    today = calendar.eastern_date(now)
    announced = calendar.latest_announced_day(now + timedelta(hours=2))
    early = Listing.objects.filter(
        Q(status=Listing.Status.NONE, reason=NO_PAPERS, day__gt=today)
        | Q(status=Listing.Status.INCOMPLETE, day__gt=announced)
    )
    if not early.exists():
        return 0
    # The same run of the clock may have closed today, which the next fetch will judge again.
    with transaction.atomic():
        Listing.objects.filter(status=Listing.Status.NONE, reason=NO_PAPERS, day=today).delete()
        return early.delete()[0]


def _reschedule_readers(now: datetime) -> int:
    too_late = Q(covered_until__gt=now + SLACK) | Q(due_at__gt=now + LONGEST_DIGEST_WAIT)
    changed = 0
    for each in Subscription.objects.filter(too_late, due_at__gt=now).select_related("user"):
        due_at = next_slot(each, each.user.time_zone, now)
        changed += Subscription.objects.filter(pk=each.pk).update(due_at=due_at)
    for trouble, (_, longest) in BACK_OFF.items():
        failed = Subscription.objects.filter(trouble=trouble)
        changed += _bring_back(failed, "retry_at", now, longest + SLACK)
    changed += _bring_back(ImportUpload.objects.all(), "due_at", now, RETRY_AFTER + SLACK)
    return changed + _bring_back(ImportItem.objects.all(), "due_at", now, DAY)
