"""Define the Celery tasks that fetch, count and settle, each apart so that none delays another."""

import logging
from threading import Event

from celery import shared_task
from django.conf import settings

from papers.fetching import paper_requests
from papers.fetching.history import fill_history
from papers.lib.locks import one_at_a_time
from papers.rising.sweep import can_wait, update_rising_words
from papers.storing.retypesetting import retypeset_for_a_turn
from peerrevenue import pipeline
from peerrevenue.demo import listings
from peerrevenue.ops.memory import give_back_memory
from peerrevenue.ops.storage import free_bytes

progress = logging.getLogger("peerrevenue.progress")
stopping = Event()  # Set when the process is asked to end.


@shared_task
@one_at_a_time
def fetch() -> None:
    if settings.DEMO:
        _invent_listings()
    elif pipeline.fetch(progress.info, stopping).ran:
        settle.delay()
    else:
        fill_history(progress.info, stopping, free_bytes)
    give_back_memory()


@shared_task
@one_at_a_time
def fetch_requested_papers() -> None:
    paper_requests.fetch_requested_papers(stopping.is_set)


@shared_task
@one_at_a_time
def settle() -> None:
    pipeline.settle_market(progress.info)


@shared_task
@one_at_a_time
def count_words() -> None:
    if pipeline.count_words(stopping):
        settle.delay()


@shared_task
@one_at_a_time
def find_rising_words() -> None:
    if not (settings.DEMO and listings.due_days()) and not can_wait():
        update_rising_words(stopping)
        give_back_memory()


@shared_task
@one_at_a_time
def retypeset_papers() -> None:
    retypeset_for_a_turn(stopping)


def _invent_listings() -> None:
    days = listings.due_days()
    for done, day in enumerate(days, 1):
        if stopping.is_set():
            return
        listings.publish(day)
        if done % 10 == 0 or done == len(days):
            progress.info("Invented %d of %d listings", done, len(days))
    if not listings.is_furnished():
        find_rising_words()
        listings.furnish()
        progress.info("The demo is ready")
