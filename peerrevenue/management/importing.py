"""Provide the base class of `import_papers` and `import_words`."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from django.core.management.base import BaseCommand

from papers.importing.problems import BadFileError, Refusal
from papers.storing.term_history import count_new_terms
from peerrevenue.management.progress import show_count
from peerrevenue.pipeline import settle_market

SHOWN_REFUSALS = 100


class ImportCommand(BaseCommand):
    verbosity = 1

    def open(self, name: str) -> AbstractContextManager[IO[bytes]]:
        if name == "-":
            return nullcontext(sys.stdin.buffer)
        try:
            return Path(name).expanduser().open("rb")
        except OSError as error:
            raise BadFileError(f"it cannot be opened ({error.strerror})") from error

    def say(self, line: str) -> None:
        if self.verbosity:
            self.stdout.write(line)

    def report_refusal(self, name: str, refusal: Refusal, number: int) -> None:
        if number <= SHOWN_REFUSALS or self.verbosity > 1:
            self.stdout.write(f"{name}: refused {refusal}")
        elif number == SHOWN_REFUSALS + 1:
            self.stdout.write(f"{name}: more were refused; --verbosity 2 lists them all")

    def open_words(self) -> None:
        with show_count("Papers searched for new words", self.verbosity) as progress:
            count_new_terms(progress)
        settle_market(self.say)
