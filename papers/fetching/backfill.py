"""Plan and end back-fills, whose days come as history rather than as news."""

from datetime import date, timedelta

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from papers.arxiv import calendar
from papers.models import Backfill, FetchState, Listing, Paper
from papers.storing.counting import news_begins, undecided_days

DEFAULT_DAYS = 30
MAX_DAYS = 3650


def unfinished_backfills() -> QuerySet[Backfill]:
    return Backfill.objects.filter(ended_at=None).exclude(kind=Backfill.Kind.IMPORT)


@transaction.atomic
def plan_backfill(state: FetchState, days: int | None) -> date:
    """Begin a back-fill on an empty database, or if `days` reaches past what we have.

    Return the first day that is wanted.
    """
    now = timezone.now()
    newest = calendar.latest_announced_day(now)
    span = timedelta(days=DEFAULT_DAYS if days is None else days)
    first = min(calendar.eastern_date(now) - span, calendar.listing_day_by(now.date()), newest)
    if state.first_day and (days is None or first >= state.first_day):
        return state.first_day

    if state.first_day:
        if not unfinished_backfills().update(first_day=first):
            last = state.first_day - calendar.DAY
            Backfill.objects.create(kind=Backfill.Kind.EARLIER, first_day=first, last_day=last)
    elif after_import := news_begins():
        # An import has supplied the history, so the days since are due.
        first = min(after_import, newest, first if days is not None else date.max)
    else:
        Backfill.objects.create(kind=Backfill.Kind.FIRST, first_day=first, last_day=newest)
    state.record(first_day=first)
    return first


@transaction.atomic
def undo_plan(state: FetchState, first_day: date | None) -> None:
    """Go back to wanting what was wanted before `plan_backfill`, whose clock proved wrong."""
    if first_day:
        unfinished_backfills().filter(last_day__lt=first_day).delete()
        unfinished_backfills().update(first_day=first_day)
    else:
        unfinished_backfills().delete()
    state.record(first_day=first_day, harvest_since=None, harvest_reached=None)


@transaction.atomic
def end_backfills() -> None:
    """End each back-fill whose days are all decided.

    The first one ends at its newest count. A later day that is still incomplete is then news.
    """
    for backfill in unfinished_backfills():
        if backfill.kind == Backfill.Kind.FIRST:
            counted = Listing.objects.filter(status=Listing.Status.COUNTED)
            if not (last_day := counted.aggregate(day=Max("day"))["day"]):
                continue
            backfill.last_day = last_day
        if undecided_days(backfill.first_day, backfill.last_day):
            continue
        backfill.ended_at = timezone.now()
        backfill.save()
        if backfill.kind == Backfill.Kind.FIRST:
            news = Paper.objects.in_listings().filter(listed_on__gt=backfill.last_day)
            news.filter(arrived_at=None).update(arrived_at=timezone.now())
