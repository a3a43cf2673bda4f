"""Count each term in a listing, and find the days that are not counted yet."""

from collections.abc import Iterable
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from papers.arxiv import calendar
from papers.lib.locks import lock, locked
from papers.models import Backfill, CacheVersion, Listing, Mention, Paper, Term, TermCount

# Days that were missed for longer than this are caught up as history, and never settle.
CATCH_UP = timedelta(days=30)


@transaction.atomic
def count_listing(day: date, *, history: bool = False, imported: bool = False) -> Listing:
    """Freeze a day's counts. Only an imported listing, which moves no money, is counted twice."""
    lock("terms")  # Or a word that is being added would get no count for this day.
    listing, _ = locked(Listing.objects.all()).get_or_create(day=day)
    if listing.status == Listing.Status.COUNTED:
        return listing
    papers = Paper.objects.new_on(day)
    papers.filter(counted=False).update(counted=True)
    # Listings settle in date order, and the market may have passed a day that had none.
    later = Listing.objects.to_settle().filter(day__gt=day)
    overtaken = listing.status == Listing.Status.NONE and later.exists()
    listing.is_history = listing.is_history or history or imported or overtaken
    listing.status = Listing.Status.IMPORTED if imported else Listing.Status.COUNTED
    listing.reason = ""
    listing.counted_papers = papers.filter(counted=True).count()
    listing.counted_at = timezone.now()
    listing.save()
    freeze_counts(listing, Term.objects.exclude(counted_at=None).values_list("pk", flat=True))
    CacheVersion.objects.renew(CacheVersion.CONTENT)
    return listing


def mark_none(day: date, reason: str) -> bool:
    """Record that a day had no listing, unless it has a count. Return whether that changed it."""
    Listing.objects.get_or_create(day=day)
    undecided = Listing.objects.filter(day=day, status=Listing.Status.INCOMPLETE)
    return bool(undecided.update(status=Listing.Status.NONE, reason=reason))


def freeze_counts(listing: Listing, term_ids: Iterable[int]) -> None:
    term_ids = list(term_ids)
    papers = Paper.objects.new_on(listing.day).filter(counted=True)
    mentions = Mention.objects.filter(paper__in=papers, in_counted_text=True)
    totals = dict(mentions.values_list("term").annotate(Count("paper")))
    listing.counts.filter(term__in=term_ids).delete()
    TermCount.objects.bulk_create(
        TermCount(
            listing=listing, term_id=pk, papers=listing.counted_papers, mentions=totals.get(pk, 0)
        )
        for pk in term_ids
    )


def history_ends() -> date | None:
    """Return the last day that was back-filled or imported, or None if no such run has ended."""
    ended = Backfill.objects.exclude(ended_at=None).order_by("last_day")
    return ended.values_list("last_day", flat=True).last()


def news_begins() -> date | None:
    """Return the first day that can still be fetched as new and settle. None without history."""
    last_history = history_ends()
    return last_history and max(last_history + calendar.DAY, timezone.now().date() - CATCH_UP)


def missing_days(through: date) -> list[date]:
    """Return the days up to `through` that should settle, but are not counted or marked empty."""
    first = news_begins()
    return undecided_days(first, through) if first else []


def undecided_days(first: date, last: date) -> list[date]:
    decided = Listing.objects.filter(day__gte=first).exclude(status=Listing.Status.INCOMPLETE)
    days = set(decided.values_list("day", flat=True))
    return [day for day in calendar.listing_days(first, last) if day not in days]
