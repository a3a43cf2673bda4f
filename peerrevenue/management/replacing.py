"""Provide the base class of `restore` and `move_to_postgresql`."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import BaseCommand, CommandError, CommandParser, call_command

from peerrevenue.management.progress import show_count
from peerrevenue.ops.backups import tables


@contextmanager
def copying_errors() -> Iterator[None]:
    try:
        yield
    except tables.CopyError as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(
            f"{error.filename or 'A file'} cannot be used: {error.strerror}."
        ) from None


class ReplacingCommand(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--replace", action="store_true", help="discard the readers and papers that are there"
        )

    def copy(self, source: tables.Source, replace: bool, verbosity: int) -> None:
        if not replace and tables.holds_a_site():
            raise CommandError(
                "The database already holds readers or papers. "
                "To discard them, stop the site and add --replace."
            )
        with show_count("Rows copied", verbosity) as progress:
            self.stdout.write(f"Copied {tables.replace_database(source, progress):,} rows.")

    def finish(self) -> None:
        self.stdout.write("Building the search index. If this is cut short, `migrate` does it.")
        self.stdout.flush()
        tables.finish_replacing()
        call_command("audit", stdout=self.stdout)
