"""Read a database as it stood at one moment, without making writers wait."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connections, transaction


@contextmanager
def consistent_read(alias: str = DEFAULT_DB_ALIAS) -> Iterator[None]:
    """Make every query inside see the same data, as an audit or a backup must."""
    connection = connections[alias]
    if connection.in_atomic_block:  # The caller's transaction decides what is seen.
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(alias), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take SQLite's one write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
