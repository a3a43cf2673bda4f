"""What Celery's workers and beat do besides the product's tasks."""

from threading import current_thread, main_thread
from typing import Any

from celery import shared_task, signals
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import ImproperlyConfigured

from peerrevenue import tasks
from peerrevenue.cli import plain_errors
from peerrevenue.ops import health
from peerrevenue.ops.database import prepare_database


@shared_task(name="peerrevenue.workers.clear_sessions")
def clear_sessions() -> None:
    SessionStore.clear_expired()


@signals.celeryd_init.connect
def check_services(**details: Any) -> None:
    """Only a worker in a process of its own gets this signal."""
    with plain_errors():
        _require_redis("A worker")
        prepare_database()


@signals.beat_init.connect
def check_queue(**details: Any) -> None:
    """Beat in a process of its own would fill a queue in memory that nobody reads."""
    if current_thread() is main_thread():
        with plain_errors():
            _require_redis("Beat")


@signals.task_prerun.connect
def note_work(task: Any, **details: Any) -> None:
    if queue := (task.request.delivery_info or {}).get("routing_key"):
        health.note_work(queue)


@signals.worker_shutting_down.connect
def stop_tasks(**details: Any) -> None:
    """Tasks run in threads of the worker's process, so a long one sees this and ends its step."""
    tasks.stopping.set()


def _require_redis(who: str) -> None:
    if not settings.REDIS_URL:
        raise ImproperlyConfigured(f"{who} needs REDIS_URL. Without Redis, run `up`.")
