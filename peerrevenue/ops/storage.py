"""Find out whether the database can be written."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.db import connection

from papers.lib.writes import WRITE_ERRORS
from papers.models import CacheVersion

MIN_FREE_BYTES = 1_000_000


def write_status() -> str:
    """Return "ok", "full" or "unwritable". However often it is asked, it writes once a second."""
    if is_disk_full():
        return "full"
    return "ok" if cache.get_or_set("can-write", _try_writing, 1) else "unwritable"


def is_disk_full() -> bool:
    """Ask the disk, since SQLite can still write a little, into the room that its log file has."""
    return connection.vendor == "sqlite" and free_bytes() < MIN_FREE_BYTES


def free_bytes() -> int:
    return shutil.disk_usage(data_folder()).free


def data_folder() -> Path:
    """Return the folder of the SQLite database or, with PostgreSQL, the site's own."""
    is_file = connection.vendor == "sqlite"
    return Path(connection.settings_dict["NAME"]).parent if is_file else Path(settings.DATA_DIR)


def _try_writing() -> bool:
    try:
        with _without_waiting():
            CacheVersion.objects.renew("write test")
    except WRITE_ERRORS as error:
        return "is locked" in str(error)  # Someone else is writing.
    return True


@contextmanager
def _without_waiting() -> Iterator[None]:
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 0")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
