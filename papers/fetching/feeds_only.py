"""Start a new site from the feeds while OAI-PMH, and so the first back-fill, is failing."""

from django.db import transaction

from papers.arxiv import calendar
from papers.fetching.backfill import end_backfills, unfinished_backfills
from papers.fetching.completeness import ONE_SOURCE_SUFFICES, Evidence, count_day, count_ids
from papers.fetching.run import Run
from papers.models import Backfill, DaySource, Paper, Source


def start_from_feeds(run: Run, evidence: Evidence) -> None:
    """End the first back-fill with one listing, if two days of feeds confirm each other.

    One day alone could be a stale feed. When today's ids run on from the day before's, that day
    becomes the history from which words open, and today is news. The older days stay
    wanted, as a back-fill of their own.
    """
    today = calendar.eastern_date(evidence.at)
    backfill = unfinished_backfills().filter(kind=Backfill.Kind.FIRST)
    before = run.blocks.before(today)
    if not before or evidence.harvested_since or not backfill.exists():
        return
    skipped = calendar.listing_days(before.day + calendar.DAY, today - calendar.DAY)
    is_confirmed = (
        evidence.at >= calendar.eastern(today, ONE_SOURCE_SUFFICES)
        and evidence.feeds.highest_id(today, run.blocks)
        and Paper.objects.filter(listed_on=before.day, day_source=DaySource.OBSERVED).exists()
        and all(map(calendar.may_be_holiday, skipped))
        and not count_ids(today, run.blocks).has_holes
    )
    if not is_confirmed:
        return
    id_counts = count_ids(before.day, run.blocks)
    first_day = before.day if id_counts.stored and not id_counts.has_holes else today
    with transaction.atomic():
        backfill.update(first_day=first_day)
        if run.first_day < first_day:
            older = {"first_day": run.first_day, "last_day": first_day - calendar.DAY}
            Backfill.objects.create(kind=Backfill.Kind.EARLIER, **older)
        count_day(run, first_day, history=True, source=Source.FEEDS)
        end_backfills()
    evidence.counted_any = True
