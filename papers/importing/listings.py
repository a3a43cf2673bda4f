"""Decide which listing days an import may fill, and record them as history."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Self

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Min
from django.utils import timezone

from papers.arxiv import calendar
from papers.models import Backfill, FetchState, Listing
from papers.storing.counting import count_listing, history_ends, missing_days


@dataclass(frozen=True)
class Days:
    """The days that belong to fetching. Read it again for each batch, as a fetch may be running."""

    latest: date
    decided: frozenset[date]
    first_owed: date

    @classmethod
    def now(cls) -> Self:
        now = timezone.now()
        latest = max(calendar.eastern_date(now), calendar.latest_announced_day(now))
        decided = Listing.objects.filter(status__in=[Listing.Status.COUNTED, Listing.Status.NONE])
        owed = list(Backfill.objects.filter(ended_at=None).values_list("first_day", flat=True))
        if settings.ARXIV_FETCH or _has_fetched():
            owed += missing_days(latest)
        first_owed = min(owed, default=date.max)
        return cls(latest, frozenset(decided.values_list("day", flat=True)), first_owed)

    def belongs_to_fetching(self, day: date) -> bool:
        return day in self.decided or day >= self.first_owed


def count_days(days: Iterable[date]) -> list[date]:
    """Freeze these days as imported listings. Return those that fetching had not claimed."""
    counted = []
    for day in sorted(days):
        with transaction.atomic():
            if not Days.now().belongs_to_fetching(day):
                count_listing(day, imported=True)
                counted.append(day)
    return counted


def mark_incomplete(days: Iterable[date]) -> None:
    listings = Listing.objects.filter(day__in=list(days), status=Listing.Status.INCOMPLETE)
    listings.update(reason="It came from a file that could not be read to its end.")


@transaction.atomic
def end_import() -> None:
    """Record the imported listings as history, which lets words open. Safe to repeat.

    Fetching takes up where history ends, so on a site that has fetched the end stays where it is.
    """
    imported = Listing.objects.filter(status=Listing.Status.IMPORTED)
    span = imported.aggregate(first_day=Min("day"), last_day=Max("day"))
    if span["last_day"] is None:
        return
    ends = history_ends()
    if ends is None or (ends < span["last_day"] and not _has_fetched()):
        Backfill.objects.create(**span, ended_at=timezone.now())


def _has_fetched() -> bool:
    counted = Listing.objects.filter(status=Listing.Status.COUNTED)
    return counted.exists() or FetchState.objects.exclude(first_day=None).exists()
