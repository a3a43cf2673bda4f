"""Define the Celery task that sends digests."""

import logging
import time

from celery import shared_task
from celery.worker import state

from accounts.digests.sending import Report, send_due_digests
from papers.lib.locks import one_at_a_time

# A long sweep goes in stints, so that it also ends soon under a pool of processes, which Celery
# does not tell that their worker is stopping.
STINT_SECONDS = 20

progress = logging.getLogger("peerrevenue.progress")


@shared_task(name="accounts.tasks.digests.send_digests")
def send_digests() -> None:
    report = _send_for_a_stint()
    if report is None:
        return
    if report.sent:
        progress.info("Digests sent: %s", f"{report.sent:,}")
    if report.stopped and not _is_ending():
        send_digests.delay()


@one_at_a_time  # Two at once are safe, but would both write each mail that only one may send.
def _send_for_a_stint() -> Report:
    deadline = time.monotonic() + STINT_SECONDS
    return send_due_digests(should_stop=lambda: _is_ending() or time.monotonic() > deadline)


def _is_ending() -> bool:
    return state.should_stop is not None
