from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from papers.fetching.backfill import DEFAULT_DAYS, MAX_DAYS
from papers.fetching.state import current_activity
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
        console = Console(stderr=True)
        with Progress(
            SpinnerColumn(),
            BarColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
            console=console,
            transient=True,
            disable=not (verbosity and console.is_terminal),
        ) as bar:
            task = bar.add_task("Starting", total=None)

            def show(line: str) -> None:
                activity = current_activity()
                if line == activity.progress and not bar.disable:
                    total = None if activity.fraction is None else 1
                    bar.update(task, description=line, completed=activity.fraction, total=total)
                elif not bar.disable:
                    console.print(line, markup=False, highlight=False)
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
