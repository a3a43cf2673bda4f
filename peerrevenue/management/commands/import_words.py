"""Import a file of words from the command line."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from markets.lifecycle.redefining import why_forms_are_frozen
from papers.importing.problems import BadFileError
from papers.importing.word_files import MAX_BYTES, read_words
from papers.importing.words import store_words
from peerrevenue.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Load words and count them. It reads a plain list or a CSV file (word, forms, except)."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="Use - for standard input.")

    def handle(self, *args: Any, file: str, verbosity: int, **options: Any) -> None:
        self.verbosity = verbosity
        try:
            with self.open(file) as stream:
                words = read_words(stream.read(MAX_BYTES + 1))
        except BadFileError as error:
            raise CommandError(f"{file}: {error}.") from error
        tally = store_words(words.rows, why_forms_are_frozen)

        refusals = sorted(words.refusals + tally.refusals, key=lambda refusal: refusal.line)
        for number, refusal in enumerate(refusals, 1):
            self.report_refusal(file, refusal, number)
        self.say(
            f"{file}: {tally.added} added, {tally.updated} updated, "
            f"{tally.unchanged} unchanged, {len(refusals)} refused"
        )
        for note in words.notes:
            self.say(f"  {note}")
        self.open_words()
        if not (tally.added or tally.updated or tally.unchanged):
            raise CommandError(f"{file}: every row in it was refused.")
