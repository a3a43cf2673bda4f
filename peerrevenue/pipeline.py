"""Do all the work that is due: fetch, count, settle. Each step is safe to repeat."""

from threading import Event

from markets.lifecycle.settlement import settle_due
from papers.arxiv import calendar
from papers.fetching.errors import StoppedError
from papers.fetching.run import Progress
from papers.fetching.sweep import Outcome, fetch_due
from papers.storing.term_history import count_new_terms
from peerrevenue.ops.future_times import correct_future_times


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
    """Fetch and count. `progress` gets short lines; setting `stop` ends it soon."""
    correct_future_times()
    outcome = fetch_due(progress, stop or Event(), by_hand=by_hand, days=days)
    if not outcome.error:
        for day, reason in outcome.incomplete.items():
            progress(f"{calendar.spell_day(day)} is incomplete. {reason}")
    elif not by_hand:
        progress(outcome.error)
    return outcome


def settle(progress: Progress = _silence, stop: Event | None = None) -> None:
    """Do all that needs only the database. The market goes first, since counting can be long."""
    settle_market(progress)
    if count_words(stop):
        settle_market(progress)


def count_words(stop: Event | None = None) -> int:
    """Count the past of new words, and return how many. It reads every paper, so it can be long."""

    def check_stop(papers: int) -> None:
        if stop and stop.is_set():
            raise StoppedError

    try:
        return count_new_terms(check_stop)
    except StoppedError:
        return 0


def settle_market(progress: Progress = _silence) -> None:
    """Open the words that are ready, settle counted listings and fill queued orders."""
    report = settle_due()
    if report.opened:
        progress(f"Words opened for trading: {report.opened:,}")
    for day in report.settled:
        progress(f"Settled {calendar.spell_day(day)}")
