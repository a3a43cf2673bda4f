"""Run the `peerrevenue` command, which is also `manage.py`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError

from peerrevenue.ops.database import prepare_database
from peerrevenue.ops.memory import share_one_heap

OUR_APPS = {"peerrevenue", "accounts", "markets", "papers"}
TAKE_ANY_DATABASE = {"backup", "doctor", "restore", "move_to_postgresql", "sendtestemail"}


def main() -> None:
    command, *arguments = sys.argv[1:] or ["--help"]
    if command in {"--version", "version"}:
        sys.stdout.write(f"Peer Revenue {version('peerrevenue')}\n")
        return
    if command == "up" and "--demo" in arguments:
        # The demo has a data folder of its own, which the settings must know as they load.
        os.environ["PEERREVENUE_DEMO"] = "on"
    with plain_errors():
        if command == "mcp":  # A client of a site elsewhere must not set up a site here.
            load_command_class("peerrevenue", command).run_from_argv(sys.argv)
            return
        set_up()
        if command in {"-h", "--help"}:
            sys.stdout.write(list_commands())
            return
        needs_tables = get_commands().get(command) in OUR_APPS and command not in TAKE_ANY_DATABASE
        if needs_tables and not {"-h", "--help"} & set(arguments):
            prepare_database()
        execute_from_command_line()


def list_commands() -> str:
    """List our own commands, which Django's help would bury among some forty others."""
    lines = [
        f"  {name:20}{load_command_class(app, name).help.split('. ')[0].rstrip('.')}\n"
        for name, app in sorted(get_commands().items())
        if app in OUR_APPS
    ]
    return (
        f"Usage: peerrevenue COMMAND\n\n{''.join(lines)}\n"
        "`peerrevenue COMMAND --help` tells more, and `peerrevenue help` lists Django's too.\n"
    )


def set_up() -> None:
    # For a ranking's small matrices, numpy's extra threads only take cores from other requests.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    share_one_heap()
    load_settings()
    django.setup()


def load_settings() -> None:
    """Import the settings directly, since Django and Celery hide why they fail to load."""
    import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "peerrevenue.settings"))


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with a sentence rather than a traceback, where the cause is the operator's to mend."""
    try:
        yield
    except ImproperlyConfigured as error:
        sys.exit(f"Peer Revenue cannot start. {error}")
    except DatabaseError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"The database cannot be used: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
