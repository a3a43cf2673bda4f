"""Import files of papers from the command line."""

from argparse import ArgumentParser
from collections.abc import Collection
from datetime import date
from itertools import count
from typing import Any

from django.core.management.base import CommandError

from papers.importing.listings import end_import
from papers.importing.paper_files import FORMATS
from papers.importing.papers import Outcome, import_papers
from papers.importing.problems import BadFileError
from peerrevenue.management.importing import ImportCommand
from peerrevenue.management.progress import show_count


class Command(ImportCommand):
    help = f"Load papers from files, gzipped or not. It reads {FORMATS}."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="Use - for standard input.")

    def handle(self, *args: Any, files: list[str], verbosity: int, **options: Any) -> None:
        self.verbosity = verbosity
        failures = []
        for name in files:
            try:
                self.import_file(name)
            except BadFileError as error:
                failures.append(f"{name}: {error}.")
        end_import()
        self.open_words()
        if failures:
            raise CommandError("\n".join(failures))

    def import_file(self, name: str) -> None:
        numbers = count(1)
        with self.open(name) as stream, show_count(name, self.verbosity) as progress:
            outcome = import_papers(
                stream, lambda refusal: self.report_refusal(name, refusal, next(numbers)), progress
            )
        if outcome.accepted or outcome.refused or not outcome.error:
            self.report(name, outcome)
        if outcome.error:
            kept = "; the whole records before that are kept" if outcome.accepted else ""
            raise BadFileError(outcome.error + kept)
        if outcome.refused and not outcome.accepted:
            raise BadFileError("every record in it was refused")

    def report(self, name: str, outcome: Outcome) -> None:
        self.say(
            f"{name}: {outcome.added} added, {outcome.updated} updated, "
            f"{outcome.unchanged} unchanged, {outcome.refused} refused"
        )
        if not (outcome.accepted or outcome.refused):
            self.say("  It is a valid reply with no papers in it.")
        if days := outcome.counted_days:
            self.say(f"  Listings imported: {_name_days(days)}")
        if days := outcome.incomplete_days:
            self.say(f"  Not counted until a whole file is imported: {_name_days(days)}")
        if outcome.fetched_days:
            self.say(f"  Listings left to fetching: {_name_days(outcome.fetched_days)}")


def _name_days(days: Collection[date]) -> str:
    if len(days) > 3:
        return f"{len(days)} from {min(days)} to {max(days)}"
    return ", ".join(map(str, sorted(days)))
