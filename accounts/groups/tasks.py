"""Post to groups' chats in the background."""

from celery import shared_task
from celery.worker import state

from accounts.groups.chat import posting
from papers.lib.locks import one_at_a_time


@shared_task(name="accounts.groups.send_chat_posts")
@one_at_a_time  # So that a silent chat cannot take all of a worker's threads.
def send_chat_posts() -> None:
    posting.send_due_posts(should_stop=lambda: state.should_stop is not None)
