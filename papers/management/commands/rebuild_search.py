"""Rebuild the search index from the command line."""

from typing import Any

from django.core.management.base import BaseCommand
from rich.console import Console
from rich.progress import Progress

from papers.models import Paper
from papers.search import rebuild_index


class Command(BaseCommand):
    help = "Build the search index afresh. Until it ends, searches miss the newer papers."

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        console = Console(stderr=True)
        quiet = not (verbosity and console.is_terminal)
        with Progress(console=console, transient=True, disable=quiet) as bar:
            task = bar.add_task("Indexing", total=Paper.objects.count())
            total = rebuild_index(lambda papers: bar.advance(task, papers))
        if verbosity:
            self.stdout.write(f"Papers indexed: {total:,}.")
