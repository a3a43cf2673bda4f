"""Find the month that an inbox can hold, which runs back from the site's latest listing."""

from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from papers.models import CacheVersion, Paper

LENGTH = timedelta(days=31)


class Month(NamedTuple):
    first: date
    last: date
    lowest_id: int  # Of its papers.


def current_month() -> Month | None:
    """Return the month up to the latest listing, or None if the site has no papers."""
    return _find_month(CacheVersion.objects.recall(CacheVersion.CONTENT))


@lru_cache(maxsize=1)
def _find_month(version: str) -> Month | None:
    # A site that was filled from a snapshot has only estimated days.
    last = _find_last_day(Paper.objects.in_listings()) or _find_last_day(Paper.objects.all())
    if last is None:
        return None
    papers = Paper.objects.filter(listed_on__gte=last - LENGTH)
    return Month(last - LENGTH, last, min(papers.values_list("pk", flat=True)))


def _find_last_day(papers: QuerySet[Paper]) -> date | None:
    return papers.order_by("-listed_on").values_list("listed_on", flat=True).first()
