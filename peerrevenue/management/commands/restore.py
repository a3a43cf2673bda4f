"""Replace the database with the contents of a backup."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from peerrevenue.management.replacing import ReplacingCommand, copying_errors
from peerrevenue.ops.backups.archive import open_backup


class Command(ReplacingCommand):
    help = "Make this site what a backup holds, on either database. Stop the site first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a file that `backup` wrote")
        super().add_arguments(parser)

    def handle(self, path: Path, replace: bool, verbosity: int, **options: Any) -> None:
        with copying_errors(), open_backup(path) as backup:
            self.copy(backup, replace, verbosity)
            if not settings.SECRET_KEY_IS_SET:
                settings.SECRET_KEY_FILE.write_text(backup.secret_key)
            elif backup.secret_key != settings.SECRET_KEY:
                self.stderr.write(
                    "SECRET_KEY is not the backup’s, so readers are signed out and the links in "
                    f"old mail fail. This prints the old key: unzip -p {path} secret-key",
                    self.style.WARNING,
                )
        self.finish()
