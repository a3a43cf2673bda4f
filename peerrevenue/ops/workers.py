"""Handle the start-up, heartbeat and shutdown of Celery's workers, and clear old sessions."""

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
from peerrevenue.ops.memory import share_one_heap


@shared_task(name="peerrevenue.workers.clear_sessions")
def clear_sessions() -> None:
    SessionStore.clear_expired()


@signals.celeryd_init.connect
def check_services(**details: Any) -> None:
    """Check Redis and the database, when a worker starts in a process of its own."""
    with plain_errors():
        _require_redis("A worker")
        prepare_database()


@signals.celeryd_init.connect
def limit_heaps(**details: Any) -> None:
    share_one_heap()


@signals.beat_init.connect
def check_queue(**details: Any) -> None:
    """Require Redis if beat has a process of its own: nobody would read a queue in memory."""
    if current_thread() is main_thread():
        with plain_errors():
            _require_redis("Beat")


@signals.task_prerun.connect
def note_work(task: Any, **details: Any) -> None:
    if queue := (task.request.delivery_info or {}).get("routing_key"):
        health.note_work(queue)


@signals.worker_shutting_down.connect
def stop_tasks(**details: Any) -> None:
    """Tell the running tasks, which are threads of this process, to stop after their step."""
    tasks.stopping.set()


def _require_redis(who: str) -> None:
    if not settings.REDIS_URL:
        raise ImproperlyConfigured(f"{who} needs REDIS_URL. Without Redis, run `up`.")
