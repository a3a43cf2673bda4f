"""Hold what the steps of one fetch share: the client, the state, the log and the lease."""

from collections.abc import Callable
from datetime import date
from threading import Event

from django.utils import timezone

from papers.fetching.client import Client
from papers.fetching.errors import StoppedError
from papers.fetching.id_ranges import Blocks
from papers.fetching.lease import Turn
from papers.models import Fetch, FetchState

Progress = Callable[[str], None]


class Run:
    def __init__(
        self, turn: Turn, state: FetchState, first_day: date, progress: Progress, stop: Event
    ) -> None:
        self.state = state
        self.first_day = first_day
        self.blocks = Blocks.load()
        self.client = Client(self.keep_going)
        self.log = Fetch.objects.create()
        self.tell = progress  # Shows a line in the terminal.
        self._turn = turn
        self._stop = stop

    def keep_going(self) -> None:
        """Keep the lease, and notice a request to stop. Call it between any two slow steps."""
        if self._stop.is_set():
            raise StoppedError("The fetch was stopped.")
        self._turn.renew()

    def between_pages(self) -> None:
        """Do nothing. A run that should give way to others raises `StoppedError` here."""

    def report(self, line: str, fraction: float | None = None) -> None:
        """Show a line in the terminal, and on the site while the attempt runs."""
        self.state.record(progress=line, fraction=fraction)
        self.tell(line)

    def close(self) -> None:
        """Close the connection, and save the log."""
        self.client.close()
        self.log.requests, self.log.ended_at = self.client.requests, timezone.now()
        self.log.save()
