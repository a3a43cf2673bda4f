"""The `peerrevenue` command, which is also `manage.py`."""

import os
import sqlite3
import sys
from contextlib import closing
from importlib import import_module

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import DatabaseError

OUR_APPS = {"peerrevenue", "accounts", "markets", "papers"}


def main() -> None:
    command, *arguments = sys.argv[1:] or ["help"]
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "peerrevenue.settings")
    if command == "up" and "--demo" in arguments:
        # The demo has a data folder of its own, which the settings must know as they load.
        os.environ["PEERREVENUE_DEMO"] = "on"
    try:
        import_module(os.environ["DJANGO_SETTINGS_MODULE"])
        django.setup()
        if get_commands().get(command) in OUR_APPS and not {"-h", "--help"} & set(arguments):
            migrate_default_database()
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Peer Revenue cannot start. {error}")
    except DatabaseError as error:
        if "--traceback" in arguments:
            raise
        sys.exit(f"The database cannot be used: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def migrate_default_database() -> None:
    """Bring the data folder's SQLite database up to date. An operator migrates any other."""
    if not settings.USES_DEFAULT_DATABASE:
        return
    # An exclusive transaction on an empty file is a lock that works on every system,
    # and that ends with its process.
    with closing(sqlite3.connect(settings.DATA_DIR / "migrate.lock", timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        call_command("migrate", verbosity=0)
