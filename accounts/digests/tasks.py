import logging
import time
from threading import Lock

from celery import shared_task
from celery.worker import state

from accounts.digests.sending import send_due_digests

# A long sweep goes in stints, so that it also ends soon under a pool of processes, which Celery
# does not tell that their worker is stopping.
STINT_SECONDS = 20

progress = logging.getLogger("peerrevenue.progress")
_sending = Lock()


@shared_task(name="accounts.tasks.digests.send_digests")
def send_digests() -> None:
    # Two at once are safe, but would both write each mail that only one of them may send.
    if not _sending.acquire(blocking=False):
        return
    deadline = time.monotonic() + STINT_SECONDS
    try:
        report = send_due_digests(should_stop=lambda: _is_ending() or time.monotonic() > deadline)
    finally:
        _sending.release()
    if report.sent:
        progress.info("Digests sent: %s", f"{report.sent:,}")
    if report.stopped and not _is_ending():
        send_digests.delay()


def _is_ending() -> bool:
    return state.should_stop is not None
