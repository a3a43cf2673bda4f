"""Make one attempt at fetching: read the sources, then decide the listings."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta

from django.utils import timezone

from papers.arxiv import calendar
from papers.fetching import schedule
from papers.fetching.backfill import end_backfills, unfinished_backfills
from papers.fetching.client import LONGEST_PAUSE
from papers.fetching.completeness import (
    ONE_SOURCE_SUFFICES,
    Evidence,
    Verdict,
    count_ids,
    decide_listings,
)
from papers.fetching.errors import ArxivError, ForbiddenError, TemporaryError, WrongClockError
from papers.fetching.feeds import read_feeds
from papers.fetching.feeds_only import start_from_feeds
from papers.fetching.harvest import NoRecordsError, harvest, harvest_newest, harvest_span
from papers.fetching.run import Run
from papers.models import Backfill, Listing, Outage, Source
from papers.storing.counting import undecided_days


class Attempt:
    """One attempt. If made `by_hand`, it reads both sources and looks wherever ids are missing."""

    def __init__(self, run: Run, *, by_hand: bool, days: int | None) -> None:
        self.run = run
        self.by_hand = by_hand
        self.days = days
        self.now = timezone.now()
        self.evidence = Evidence(at=self.now)
        self._reached = run.state.harvest_reached
        self.asked: list[Source] = []
        self.failures: dict[Source, ArxivError] = {}

    @property
    def made_progress(self) -> bool:
        """Say whether it added papers, or took an unfinished harvest further."""
        reached = self.run.state.harvest_reached
        return self.run.log.added > 0 or bool(reached and self._reached and reached > self._reached)

    @property
    def has_wrong_clock(self) -> bool:
        return any(isinstance(error, WrongClockError) for error in self.failures.values())

    def make(self) -> dict[date, Verdict]:
        """Return the verdict on each listing that is still undecided."""
        if self.by_hand or self._wants_feeds():
            with self._noting_failure(Source.FEEDS):
                read_feeds(self.run, self.evidence.feeds)
        if not self._was_told_to_stop():
            with self._noting_failure(Source.OAI):
                self._read_oai()
        if self.has_wrong_clock:
            return {}
        self.evidence.harvest_was_empty = isinstance(self.failures.get(Source.OAI), NoRecordsError)
        start_from_feeds(self.run, self.evidence)
        left = decide_listings(self.run, self.evidence)
        end_backfills()
        return left

    @contextmanager
    def _noting_failure(self, source: Source) -> Iterator[None]:
        self.asked.append(source)
        try:
            yield
        except ArxivError as error:
            self.failures[source] = error

    def _was_told_to_stop(self) -> bool:
        return any(
            isinstance(error, ForbiddenError | WrongClockError)
            or (isinstance(error, TemporaryError) and error.wait > LONGEST_PAUSE)
            for error in self.failures.values()
        )

    def _wants_feeds(self) -> bool:
        today = calendar.eastern_date(self.now)
        is_counted = Listing.objects.filter(day=today, status=Listing.Status.COUNTED).exists()
        were_failing = Outage.objects.filter(source=Source.FEEDS).exists()
        return were_failing or (calendar.is_listing_day(today) and not is_counted)

    def _read_oai(self) -> None:
        run, newest = self.run, schedule.latest_ready_day(self.now)
        undecided = undecided_days(run.first_day, newest)
        is_first = unfinished_backfills().filter(kind=Backfill.Kind.FIRST).exists()
        if is_first and not run.state.harvest_since and not run.blocks.on(newest):
            harvest_newest(run, schedule.listings_before(newest, 2))

        today = calendar.eastern_date(self.now)
        wanted = [schedule.first_day_to_reread(run.state, self.now, by_hand=self.by_hand)]
        if self.days is not None:
            wanted.append(today - timedelta(days=self.days))
        # What came from the feeds alone still lacks its comments and times of submission.
        wanted += [day for day in run.blocks.unharvested_days() if day >= run.first_day]
        since = schedule.harvest_start(min(wanted + undecided), run.first_day)
        since = harvest(run, since, self._name_harvest(undecided))
        self._look_again(undecided)
        self.evidence.harvested_since = since
        if since < max(today - schedule.WEEK, run.first_day):
            run.state.record(reread_at=self.now)

    def _look_again(self, undecided: list[date]) -> None:
        """Read once more before a day with holes is counted: shifting pages can skip records.

        arXiv keeps a list for an hour, so this asks with `until`, which makes it another list.
        """
        for day in undecided:
            is_last_chance = self.now >= calendar.eastern(day, ONE_SOURCE_SUFFICES)
            if is_last_chance and count_ids(day, self.run.blocks).has_holes:
                before = self.run.blocks.before(day)
                since = before.day if before else calendar.previous_listing_day(day)
                self.run.report("Looking again for missing papers")
                harvest_span(self.run, since, calendar.eastern_date(self.now))
                return

    def _name_harvest(self, undecided: list[date]) -> str:
        if unfinished_backfills().exists():
            return f"Back-filling from {calendar.spell_day(self.run.first_day)}"
        if len(undecided) > 1:
            return f"Catching up from {calendar.spell_day(undecided[0])}"
        if undecided:
            return f"Fetching the listing of {calendar.spell_day(undecided[0])}"
        return "Checking for late and revised papers"
