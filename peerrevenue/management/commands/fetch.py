"""Fetch, count and settle all that is due, from the command line."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from rich.progress import BarColumn

from papers.fetching.backfill import DEFAULT_DAYS, MAX_DAYS
from papers.fetching.state import current_activity
from peerrevenue.management.progress import live_display
from peerrevenue.pipeline import advance


class Command(BaseCommand):
    help = "Fetch, count and settle all that is due."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--days",
            type=int,
            metavar="N",
            help=f"Back-fill N calendar days ({DEFAULT_DAYS} on an empty database).",
        )

    def handle(self, *args: Any, days: int | None, verbosity: int, **options: Any) -> None:
        if days is not None and not 0 <= days <= MAX_DAYS:
            raise CommandError(f"--days must be from 0 to {MAX_DAYS:,}.")
        if settings.DEMO:
            raise CommandError("The demo invents its papers, and never fetches from arXiv.")
        with live_display(verbosity, BarColumn(bar_width=16)) as bar:
            task = bar.add_task("Starting", total=None)

            def show(line: str) -> None:
                activity = current_activity()
                if line == activity.progress and not bar.disable:
                    total = None if activity.fraction is None else 1
                    bar.update(task, description=line, completed=activity.fraction, total=total)
                elif not bar.disable:
                    bar.console.print(line, markup=False, highlight=False)
                elif verbosity:
                    self.stdout.write(line)
                    self.stdout.flush()

            outcome = advance(show, by_hand=True, days=days)

        if outcome.stopped:
            raise CommandError("Another process took over the fetch.")
        if verbosity and (outcome.added or outcome.updated or not outcome.failed):
            self.stdout.write(f"Papers added: {outcome.added:,}. Updated: {outcome.updated:,}.")
        if outcome.failed:
            raise CommandError(outcome.error)
        if outcome.error:
            self.stderr.write(outcome.error)
