"""Show the status page: each recent listing, the last fetch and the next."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.conf import settings
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from papers.arxiv import calendar
from papers.fetching.history import current_history
from papers.fetching.outages import advise, serious_outages
from papers.fetching.state import current_activity
from papers.models import Fetch, Listing, Paper, SetAside
from papers.storing.counting import missing_days

LISTINGS = 30
SET_ASIDE = 10
SET_ASIDE_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Row:
    listing: Listing
    papers: int

    @property
    def late_papers(self) -> int:
        is_counted = self.listing.status == Listing.Status.COUNTED
        return self.papers - self.listing.counted_papers if is_counted else 0


@require_safe
@cache_control(no_cache=True)
def status(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    announced = calendar.latest_announced_day(now)
    next_day = announced
    if now >= calendar.expected_at(announced):
        next_day = calendar.next_listing_day(announced)
    owed = missing_days(announced) if settings.ARXIV_FETCH else []
    set_aside = SetAside.objects.filter(seen_at__gt=now - SET_ASIDE_FOR).order_by("-seen_at")
    context = {
        "activity": current_activity(),
        "advice": advise(serious_outages()),
        "history": current_history(),
        "is_scheduled": settings.ARXIV_FETCH,
        "last_fetch": Fetch.objects.exclude(ended_at=None).order_by("pk").last(),
        "next_listing_at": calendar.expected_at(next_day),
        "overdue": [day for day in owed if day < next_day],
        "rows": _recent_listings(owed),
        "set_aside": set_aside[:SET_ASIDE],
    }
    return render(request, "papers/status.html", context)


def _recent_listings(owed: list[date]) -> list[Row]:
    listings = {day: Listing(day=day, reason="It has not been fetched yet.") for day in owed}
    listings |= {listing.day: listing for listing in Listing.objects.order_by("-day")[:LISTINGS]}
    days = sorted(listings, reverse=True)[:LISTINGS]
    papers = Paper.objects.in_listings().filter(listed_on__in=days)
    stored = dict(papers.values_list("listed_on").annotate(count=Count("*")))
    return [Row(listings[day], stored.get(day, 0)) for day in days]
