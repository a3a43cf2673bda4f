"""Copy a SQLite site to a PostgreSQL database."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import DEFAULT_DB_ALIAS, connection, connections

from peerrevenue.management.replacing import ReplacingCommand, copying_errors
from peerrevenue.ops.backups.tables import take_snapshot


class Command(ReplacingCommand):
    help = "Copy a SQLite site to the PostgreSQL database at DATABASE_URL. Stop the site first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path",
            nargs="?",
            type=Path,
            default=settings.DATA_DIR / "db.sqlite3",
            help="default: the data folder's database",
        )
        super().add_arguments(parser)

    def handle(self, path: Path, replace: bool, verbosity: int, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the PostgreSQL database to move to.")
        if not path.is_file():
            raise CommandError(f"There is no SQLite database at {path}.")
        with copying_errors(), _connect(path) as alias, take_snapshot(alias) as old:
            self.copy(old, replace, verbosity)
        self.finish()
        self.stdout.write(f"Start the site with this DATABASE_URL. {path} is unchanged.")


@contextmanager
def _connect(path: Path) -> Iterator[str]:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections.settings["old"] = connections.configure_settings({DEFAULT_DB_ALIAS: database})[
        DEFAULT_DB_ALIAS
    ]
    try:
        yield "old"
    finally:
        connections["old"].close()
        del connections["old"], connections.settings["old"]
