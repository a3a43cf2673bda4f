"""All the work that is due: fetch, count, settle. Each step is safe to repeat."""

from threading import Event

from markets.lifecycle.settlement import settle_due
from papers.arxiv import calendar
from papers.fetching.errors import StoppedError
from papers.fetching.run import Progress
from papers.fetching.sweep import Outcome, fetch_due
from papers.storing.term_history import count_new_terms


def _silence(line: str) -> None:
    pass


def advance(
    progress: Progress = _silence,
    stop: Event | None = None,
    *,
    by_hand: bool = False,
    days: int | None = None,
) -> Outcome:
    """Fetch, then settle. A failure at arXiv is in the outcome, and does not prevent settling."""
    outcome = fetch(progress, stop, by_hand=by_hand, days=days)
    if not outcome.stopped:
        settle(progress, stop)
    return outcome


def fetch(
    progress: Progress = _silence,
    stop: Event | None = None,
    *,
    by_hand: bool = False,
    days: int | None = None,
) -> Outcome:
    """The half that talks to arXiv. `progress` gets short lines; setting `stop` ends it soon."""
    outcome = fetch_due(progress, stop or Event(), by_hand=by_hand, days=days)
    if not outcome.error:
        for day, reason in outcome.incomplete.items():
            progress(f"{calendar.spell_day(day)} is incomplete. {reason}")
    elif not by_hand:
        progress(outcome.error)
    return outcome


def settle(progress: Progress = _silence, stop: Event | None = None) -> None:
    """The half that needs only the database: count new words, open them, settle listings."""

    def check_stop(papers: int) -> None:
        if stop and stop.is_set():
            raise StoppedError

    try:
        count_new_terms(check_stop)  # It reads every paper, so it is the one step that can be long.
    except StoppedError:
        return
    report = settle_due()
    if report.opened:
        progress(f"Words opened for trading: {report.opened:,}")
    for day in report.settled:
        progress(f"Settled {calendar.spell_day(day)}")
