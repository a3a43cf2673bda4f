"""Make concurrent writers take turns, in the same way on both databases.

A lock lasts until its transaction ends. PostgreSQL locks only what is named. SQLite needs nothing
more, since each transaction takes its one write lock as it begins.
"""

import threading
import zlib
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.db import connection, models
from django.db.transaction import TransactionManagementError

Rows = TypeVar("Rows", bound="models.QuerySet[Any]")
Result = TypeVar("Result")


def lock(subject: models.Model | str) -> None:
    """Wait for and hold the lock on one row, or on a name for work that has no row of its own."""
    if not connection.in_atomic_block:
        raise TransactionManagementError("A lock must be taken inside a transaction.")
    if isinstance(subject, models.Model):
        locked(subject._meta.model._base_manager.only("pk")).get(pk=subject.pk)
    elif connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(subject.encode())])


def locked(rows: Rows) -> Rows:
    """Lock these rows as they are read, in the order of their keys so that two cannot deadlock."""
    return rows.select_for_update(no_key=True, of=["self"]).order_by("pk")


def one_at_a_time(task: Callable[[], Result]) -> Callable[[], Result | None]:
    """Skip a task, and return None, while another thread of this process is running it."""
    running = threading.Lock()

    @wraps(task)
    def run() -> Result | None:
        if not running.acquire(blocking=False):
            return None
        try:
            return task()
        finally:
            running.release()

    return run
