"""Typeset outdated papers again, from the command line."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from papers.storing.retypesetting import outdate_all, outdated_papers, retypeset_outdated
from peerrevenue.management.progress import show_count


class Command(BaseCommand):
    help = "Typeset again the papers that an older typesetter set. Run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--all",
            action="store_true",
            help="Typeset every paper again. If it is interrupted, resume without --all.",
        )

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        if options["all"]:
            outdate_all()
        with show_count("Papers typeset", verbosity, outdated_papers().count()) as progress:
            done = retypeset_outdated(progress)
        if verbosity:
            self.stdout.write(
                f"Papers typeset: {done:,}." if done else "Every paper is up to date."
            )
