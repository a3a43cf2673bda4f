"""What a Celery worker does besides the product's tasks."""

from typing import Any

from celery import shared_task, signals
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import ImproperlyConfigured

from peerrevenue import health, tasks
from peerrevenue.cli import plain_errors
from peerrevenue.database import prepare_database


@shared_task
def clear_sessions() -> None:
    SessionStore.clear_expired()


@signals.celeryd_init.connect
def check_services(**details: Any) -> None:
    """Only a worker in a process of its own gets this signal."""
    with plain_errors():
        if not settings.REDIS_URL:
            raise ImproperlyConfigured("A worker needs REDIS_URL. Without Redis, run `up`.")
        prepare_database()


@signals.task_prerun.connect
def note_work(task: Any, **details: Any) -> None:
    if queue := (task.request.delivery_info or {}).get("routing_key"):
        health.note_work(queue)


@signals.worker_shutting_down.connect
def stop_tasks(**details: Any) -> None:
    """Tasks run in threads of the worker's process, so a long one sees this and ends its step."""
    tasks.stopping.set()
