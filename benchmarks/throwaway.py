"""A database for a benchmark that writes."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def throwaway_database() -> Iterator[None]:
    """A new SQLite file, or a new database beside DATABASE_URL's on PostgreSQL."""
    original = connection.settings_dict["NAME"]
    with tempfile.TemporaryDirectory() as folder:
        name = f"{folder}/db" if connection.vendor == "sqlite" else "peerrevenue_benchmark"
        connection.settings_dict["TEST"]["NAME"] = name
        connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
        print(connection.display_name)
        try:
            yield
        finally:
            connection.creation.destroy_test_db(original, verbosity=0)
