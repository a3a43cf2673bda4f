"""Fill the history backwards to HISTORY_DAYS, two weeks at a time, when nothing else is due.

A paper sits in OAI-PMH under the day of its last change. Every record changed since the oldest
listing is stored already, so reading the span before that completes the listings in it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from threading import Event

from django.conf import settings
from django.utils import timezone

from papers.arxiv import calendar
from papers.fetching import alerts, lease, schedule
from papers.fetching.backfill import unfinished_backfills
from papers.fetching.completeness import NO_PAPERS, count_day, count_ids
from papers.fetching.errors import ArxivError, ForbiddenError, StoppedError
from papers.fetching.harvest import NoRecordsError, harvest_span
from papers.fetching.run import Progress, Run
from papers.models import FetchState, Listing, Outage, Source
from papers.storing.counting import mark_none

STEP = timedelta(days=14)
RETRY = timedelta(minutes=15)
RETRY_IF_EMPTY = timedelta(days=1)
# Many times what one step adds, so that the daily listings have room for months.
MIN_FREE_BYTES = 1_000_000_000


@dataclass(frozen=True)
class History:
    """How far back the listings reach, and how far they should."""

    reaches: date
    wanted: date
    error: str

    @property
    def is_filling(self) -> bool:
        return self.wanted < self.reaches

    @property
    def fraction(self) -> float:
        today = calendar.eastern_date(timezone.now())
        return (today - self.reaches) / max(today - self.wanted, calendar.DAY)


def current_history() -> History | None:
    """Return the state of the history, or None before the first back-fill has ended."""
    state = FetchState.objects.first()
    if not state or not state.first_day or unfinished_backfills().exists():
        return None
    days = state.history_days if settings.HISTORY_DAYS is None else settings.HISTORY_DAYS
    wanted = calendar.eastern_date(timezone.now()) - timedelta(days)
    if not (settings.ARXIV_FETCH and calendar.listing_days(wanted, state.first_day - calendar.DAY)):
        wanted = state.first_day
    return History(state.first_day, wanted, state.history_error)


def fill_history(progress: Progress, stop: Event, free_bytes: Callable[[], int]) -> None:
    """Add older listings until they are all in, one fails, or other fetching is wanted."""
    turn = lease.Turn(lease.FETCH)
    if not _next_step() or not turn.take():
        return
    try:
        while (first_day := _next_step()) and not turn.is_wanted():
            state = FetchState.objects.load()
            if free_bytes() < MIN_FREE_BYTES:
                _pause(state, "It has paused, since under 1 GB of disk is free.", RETRY)
                break
            state.record(filling_history=True, history_error="")
            _take_step(_YieldingRun(turn, state, first_day, progress, stop))
    except StoppedError:
        pass
    finally:
        turn.release()


class _YieldingRun(Run):
    """A run that stops when a person asks for a fetch, or a scheduled one falls due."""

    def between_pages(self) -> None:
        if self._turn.is_wanted() or schedule.is_due(FetchState.objects.load(), timezone.now()):
            raise StoppedError("It gave way to another fetch.")


def _next_step() -> date | None:
    """Return the first day of the next span to fill, or None if that is not due now."""
    history = current_history()
    if not (history and history.is_filling):
        return None
    state, now = FetchState.objects.load(), timezone.now()
    must_wait = (
        state.forbidden
        or state.is_paused
        or schedule.is_due(state, now)
        or state.harvest_since
        or (state.history_retry_at and state.history_retry_at > now)
        or Outage.objects.filter(source=Source.OAI).exists()
    )
    return None if must_wait else max(history.wanted, history.reaches - STEP)


def _take_step(run: Run) -> None:
    """Read and count the days from `run.first_day` to the oldest that we had. Safe to repeat."""
    had = run.state.first_day or run.first_day
    run.tell(f"Filling the history back to {calendar.spell_day(run.first_day)}")
    try:
        harvest_span(run, schedule.listings_before(run.first_day, schedule.MARGIN), had)
        # Days before the oldest known id are not holidays: the archive may simply end there.
        first_day = max(run.first_day, min(run.blocks.days(), default=had))
        if first_day >= had:
            raise NoRecordsError(f"it has no records before {calendar.spell_day(had)}")
        _count_days(run, calendar.listing_days(first_day, had - calendar.DAY))
        run.state.record(first_day=first_day)
    except ArxivError as error:
        run.log.error = f"arXiv's OAI-PMH failed: {error}."
        wait = RETRY_IF_EMPTY if isinstance(error, NoRecordsError) else RETRY
        _pause(run.state, run.log.error, wait)
        if isinstance(error, ForbiddenError):
            alerts.record_forbidden(run.state, run.log.error)
    except StoppedError:
        raise
    except Exception as fault:
        _pause(run.state, f"It failed inside Peer Revenue ({type(fault).__name__}).", RETRY)
        raise
    finally:
        run.close()


def _count_days(run: Run, days: list[date]) -> None:
    for day in days:
        run.keep_going()
        id_counts = count_ids(day, run.blocks)
        if id_counts.stored:
            count_day(run, day, history=True)
            Listing.objects.filter(day=day).update(missing_ids=id_counts.missing)
        else:
            mark_none(day, NO_PAPERS)


def _pause(state: FetchState, reason: str, wait: timedelta) -> None:
    state.record(history_error=reason, history_retry_at=timezone.now() + wait)
