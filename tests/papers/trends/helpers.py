from datetime import timedelta

from django.utils import timezone

from papers.arxiv import calendar
from papers.models import Backfill
from papers.storing.counting import count_listing
from papers.storing.ingest import store_papers
from tests.factories import MONDAY, make_record

DAYS = calendar.listing_days(MONDAY, MONDAY + timedelta(weeks=8))


def publish(days, *papers):
    """Import the same papers, each a dict of fields, into each of these listings."""
    store_papers([make_record(listed_on=day, **paper) for day in days for paper in papers])
    for day in days:
        count_listing(day, imported=True)
    Backfill.objects.create(first_day=days[0], last_day=days[-1], ended_at=timezone.now())
