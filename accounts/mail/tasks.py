"""Define the Celery task that sends queued mail."""

from celery import shared_task
from celery.worker import state

from accounts.mail import outbox
from papers.lib.locks import one_at_a_time


@shared_task(name="accounts.mail.send_queued_mail")
@one_at_a_time  # So that a silent mail server cannot take all of a worker's threads.
def send_queued_mail() -> None:
    outbox.send_queued_mail(should_stop=lambda: state.should_stop is not None)
