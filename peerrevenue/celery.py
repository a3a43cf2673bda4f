"""Define the Celery app, its schedule and its queues.

Every task is a sweep for work that the database says is due, so a lost message only delays it.
"""

from celery import Celery
from kombu import Queue

from peerrevenue.cli import load_settings, plain_errors

with plain_errors():
    load_settings()

app = Celery("peerrevenue", task_cls="peerrevenue.ops.queues:Sweep")
app.config_from_object("django.conf:settings", namespace="CELERY")


def every(seconds: int, task: str) -> dict[str, object]:
    # A sweep that has waited a whole period has a newer one behind it, unless `up` is resting.
    return {"task": task, "schedule": seconds, "options": {"expires": max(seconds, 10)}}


app.conf.beat_schedule = {
    "fetch": every(30, "peerrevenue.tasks.fetch"),
    "papers": every(2, "peerrevenue.tasks.fetch_requested_papers"),
    "digests": every(5, "accounts.tasks.digests.send_digests"),
    "outbox": every(5, "accounts.mail.send_queued_mail"),
    "settle": every(10, "peerrevenue.tasks.settle"),
    "words": every(10, "peerrevenue.tasks.count_words"),
    "rising": every(20, "peerrevenue.tasks.find_rising_words"),
    "retypeset": every(10, "peerrevenue.tasks.retypeset_papers"),
    "imports": every(10, "accounts.tasks.library.continue_imports"),
    "chat": every(5, "accounts.groups.send_chat_posts"),
    "sessions": every(3600, "peerrevenue.workers.clear_sessions"),
}

# A worker takes all four queues unless told otherwise with -Q.
app.conf.task_queues = [
    Queue(name, routing_key=name) for name in ("fetch", "settle", "mail", "default")
]
app.conf.task_default_queue = "default"
app.conf.task_routes = {
    "peerrevenue.tasks.fetch": {"queue": "fetch"},
    "peerrevenue.tasks.settle": {"queue": "settle"},
    "accounts.tasks.digests.send_digests": {"queue": "mail"},
    "accounts.mail.send_queued_mail": {"queue": "mail"},
}
