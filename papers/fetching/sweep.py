"""Fetch all that is due, in one process at a time, and plan the next attempt."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from threading import Event

from django.conf import settings
from django.utils import timezone

from papers.arxiv.calendar import eastern_date
from papers.fetching import alerts, lease, outages, schedule
from papers.fetching.attempt import Attempt
from papers.fetching.backfill import plan_backfill, undo_plan, unfinished_backfills
from papers.fetching.errors import (
    ArxivError,
    ForbiddenError,
    StoppedError,
    UnreachableError,
    WrongClockError,
)
from papers.fetching.run import Progress, Run
from papers.models import Fetch, FetchState, Source
from papers.storing.counting import missing_days

KEEP_LOG = timedelta(days=90)


@dataclass(frozen=True)
class Outcome:
    """The result of a fetch. It has an `error` but has not `failed` if one source was enough."""

    ran: bool = False
    stopped: bool = False
    failed: bool = False
    error: str = ""
    added: int = 0
    updated: int = 0
    incomplete: Mapping[date, str] = field(default_factory=dict)


def fetch_due(
    progress: Progress, stop: Event, *, by_hand: bool = False, days: int | None = None
) -> Outcome:
    """Fetch and count what is due. With nothing due, this costs one query.

    `by_hand` ignores ARXIV_FETCH, the back-off and an earlier 403, and waits for a running fetch.
    """
    if not by_hand and not _is_due():
        return Outcome()
    turn = lease.Turn(lease.FETCH)
    try:
        if not turn.take():
            if not by_hand:
                return Outcome()
            progress("Waiting for the fetch that is already running")
            turn.wait(lambda: _check_stop(stop), for_reader=True)
        # Another process may have done the work between the first look and the lease.
        if not by_hand and not _is_due():
            return Outcome()
        state = FetchState.objects.load()
        first_day = state.first_day
        run = Run(turn, state, plan_backfill(state, days), progress, stop)
        attempt = Attempt(run, by_hand=by_hand, days=days)
        outcome = _make_attempt(attempt)
        if attempt.has_wrong_clock and state.first_day != first_day:
            undo_plan(state, first_day)
        return outcome
    except StoppedError:
        return Outcome(stopped=True)
    finally:
        turn.release()


def fetch_soon() -> FetchState:
    """Have the schedule fetch at once and re-read the past week, even after a 403."""
    state = FetchState.objects.load()
    state.record(
        next_attempt_at=None, reread_at=None, history_retry_at=None, retries=0, forbidden=False
    )
    return state


def _is_due() -> bool:
    return settings.ARXIV_FETCH and schedule.is_due(FetchState.objects.load(), timezone.now())


def _check_stop(stop: Event) -> None:
    if stop.is_set():
        raise StoppedError


def _make_attempt(attempt: Attempt) -> Outcome:
    run = attempt.run
    # If the process dies from here on, the next one finds the work due.
    run.state.record(
        next_attempt_at=attempt.now, forbidden=False, paused_until=None, filling_history=False
    )
    if outages.is_refused():
        run.client.tries = 1
    try:
        left = attempt.make()
    except StoppedError as stopped:
        run.log.error = str(stopped)
        raise
    except Exception as fault:
        # Back off from our own faults too, or each sweep would ask arXiv for everything again.
        run.log.error = f"The fetch failed inside Peer Revenue ({type(fault).__name__})."
        _plan_next(attempt, run.log.error, [], retry=True)
        raise
    else:
        run.log.error = _describe(attempt.failures)
    finally:
        run.close()
    Fetch.objects.filter(started_at__lt=attempt.now - KEEP_LOG).delete()

    error, failures = run.log.error, attempt.failures.values()
    is_late = any(schedule.is_late(day, attempt.now) for day in left)
    is_behind = is_late or unfinished_backfills().exists()
    is_forbidden = any(isinstance(failure, ForbiddenError) for failure in failures)
    counted = attempt.evidence.counted_any
    outages.record_outages(attempt.asked, attempt.failures, attempt.now, counted=counted)
    retry = is_behind or attempt.has_wrong_clock or Source.OAI in attempt.failures
    _plan_next(attempt, error, list(left), retry=retry)
    if is_forbidden and not attempt.by_hand:
        alerts.report_forbidden(error)
    alerts.report_outages(error)
    alerts.report_overdue(left, error, attempt.now)
    return Outcome(
        ran=True,
        failed=is_forbidden or _left_work_undone(attempt, is_behind=is_behind),
        error=error,
        added=run.log.added,
        updated=run.log.updated,
        incomplete={day: verdict.reason for day, verdict in left.items()},
    )


def _left_work_undone(attempt: Attempt, *, is_behind: bool) -> bool:
    """Say whether a failure mattered, which it does not if the other source was enough."""
    evidence = attempt.evidence
    if not attempt.failures:
        return False
    if not (evidence.harvested_since or evidence.feeds.new_ids):
        return True
    # A new site on the feeds alone is up to date, although its older days have yet to come.
    is_up_to_date = evidence.counted_any and not missing_days(eastern_date(attempt.now))
    return is_behind and not (is_up_to_date and attempt.days is None)


def _plan_next(attempt: Attempt, error: str, undecided: list[date], *, retry: bool) -> None:
    state, now = attempt.run.state, timezone.now()
    retries = 0
    if retry and outages.is_refused():
        retries = schedule.SLOWEST
    elif retry:
        retries = 1 if attempt.made_progress else state.retries + 1
    # Reckoned from the attempt's start, so that a moment which passed during it is not missed.
    planned = schedule.next_attempt(attempt.now, 0, undecided)
    state.record(
        error=error,
        unreachable=_is_unreachable(attempt.failures),
        retries=retries,
        next_attempt_at=min(planned, schedule.next_attempt(now, retries, undecided)),
    )


def _is_unreachable(failures: Mapping[Source, ArxivError]) -> bool:
    return Source.OAI in failures and all(
        isinstance(failure, UnreachableError) for failure in failures.values()
    )


def _describe(failures: Mapping[Source, ArxivError]) -> str:
    for failure in failures.values():
        if isinstance(failure, WrongClockError):
            return f"Fetching waits, since {failure}."
    if _is_unreachable(failures):
        return (
            f"arXiv cannot be reached: {failures[Source.OAI]}. To look around without a network, "
            "start the site with --demo."
        )
    sentences = [f"arXiv's {source.label} failed: {error}." for source, error in failures.items()]
    if any(isinstance(failure, ForbiddenError) for failure in failures.values()):
        sentences.append(
            "Fetching has stopped, as arXiv requires. Once arXiv has lifted the block, run "
            "“peerrevenue fetch” or choose “Fetch now” in the admin."
        )
    return " ".join(sentences)
