"""Migrate or check the database before any work starts."""

import sqlite3
import sys
from contextlib import closing

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder


def prepare_database() -> None:
    """Bring the data folder's SQLite database up to date. An operator migrates any other."""
    if settings.USES_DEFAULT_DATABASE:
        _migrate()
        return
    if not is_migrated():
        is_old = MigrationRecorder(connection).applied_migrations()
        state = "is older than this release" if is_old else "is empty"
        raise ImproperlyConfigured(
            f"The database at DATABASE_URL {state}. Run this first: peerrevenue migrate"
        )


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def _migrate() -> None:
    # An exclusive transaction on an empty file is a lock that works on every system,
    # and that ends with its process.
    path = settings.DATA_DIR / "migrate.lock"
    with connection.wrap_database_errors, closing(sqlite3.connect(path, timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        is_upgrade = MigrationRecorder(connection).has_table() and not is_migrated()
        call_command("migrate", verbosity=int(is_upgrade), stdout=sys.stderr)
