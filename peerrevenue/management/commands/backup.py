"""Write the database and the secret key to one backup file."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from peerrevenue.management.progress import show_count
from peerrevenue.management.replacing import copying_errors
from peerrevenue.ops.backups.archive import write_backup


class Command(BaseCommand):
    help = "Write the database and the secret key to one file. The site can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a new file, or a folder to put one in")

    def handle(self, path: Path, verbosity: int, **options: Any) -> None:
        if path.is_dir():
            path /= f"peerrevenue-{timezone.now():%Y%m%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} exists already. Give a new name, or a folder.")
        if not path.parent.is_dir():
            raise CommandError(f"There is no folder {path.parent}.")
        with copying_errors(), show_count("Rows written", verbosity) as progress:
            rows = write_backup(path, progress)
        self.stdout.write(f"Wrote {rows:,} rows to {path} ({path.stat().st_size / 1e6:,.1f} MB).")
        self.stdout.write("It holds the secret key and readers’ data. Keep it private.")
