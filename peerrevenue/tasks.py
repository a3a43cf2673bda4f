"""The pipeline as separate tasks, so that nothing slow ever delays a settlement."""

import logging
from threading import Event, Lock

from celery import shared_task
from django.conf import settings

from papers.rising.sweep import update_rising_words
from peerrevenue import pipeline
from peerrevenue.demo import listings

progress = logging.getLogger("peerrevenue.progress")
stopping = Event()  # Set when the process is asked to end.
_settling = Lock()
_comparing = Lock()


@shared_task
def fetch() -> None:
    if settings.DEMO:
        for day in listings.due_days():
            listings.publish(day)
            progress.info("Invented the listing of %s", day)
    elif pipeline.fetch(progress.info, stopping).ran:
        settle.delay()


@shared_task
def settle() -> None:
    # Two at once are safe, but would both scan every paper for a new word.
    if _settling.acquire(blocking=False):
        try:
            pipeline.settle(progress.info, stopping)
        finally:
            _settling.release()


@shared_task
def find_rising_words() -> None:
    if _comparing.acquire(blocking=False):
        try:
            update_rising_words(stopping)
        finally:
            _comparing.release()
