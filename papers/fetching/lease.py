"""Let one process at a time fetch or send a request, by a lease that is a database row."""

import os
import secrets
import socket
import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from papers.fetching.errors import StoppedError
from papers.models import Lease

FETCH = "fetch"
REQUEST = "request"

# In seconds. A holder renews as it works, so only one that has died lets its term run out.
TERM = 45
RENEWAL = 3
LONGEST_REST = 60
CLOCK_SLACK = 300
POLL = 0.1
# A waiting reader gets a head start, though not for so long that readers could starve a fetch.
COURTESY = 1
PATIENCE = 15


class Turn:
    """One claim on a lease."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.holder = f"{socket.gethostname()} {os.getpid()} {secrets.token_hex(4)}"
        self._renewed = 0.0

    def take(self) -> bool:
        """Take the lease if it is free now."""
        lease = self._read()
        return _seconds_left(lease) <= 0 and self._claim(lease)

    def wait(self, meanwhile: Callable[[], None], *, for_reader: bool = False) -> None:
        """Take the lease once it is free. `meanwhile` is called often, and raises to give up.

        Waits are timed here, so that a clock that differs from the holder's cannot prolong them.
        """
        changes, free_at = -1, 0.0
        courteous_until = time.monotonic() + (0 if for_reader else PATIENCE)
        while True:
            meanwhile()
            lease = self._read()
            if lease.changes != changes:
                changes, free_at = lease.changes, time.monotonic() + _seconds_left(lease)
            gives_way = lease.reader_waiting and time.monotonic() < courteous_until
            is_free = time.monotonic() >= free_at + COURTESY * gives_way or _has_died(lease.holder)
            if is_free and self._claim(lease):
                return
            if for_reader and not lease.reader_waiting:
                Lease.objects.filter(name=self.name).update(reader_waiting=True)
            time.sleep(POLL)

    def renew(self) -> None:
        if time.monotonic() - self._renewed >= RENEWAL and not self._write(self.holder, TERM):
            raise StoppedError("Another process has taken over the fetch.")

    def is_wanted(self) -> bool:
        """Say whether a person is waiting for this lease."""
        return self._read().reader_waiting

    def release(self, rest: float = 0) -> None:
        """Give the lease up. Nobody can have it for `rest` seconds."""
        self._write("", rest)

    def _read(self) -> Lease:
        return Lease.objects.get_or_create(name=self.name)[0]

    def _claim(self, lease: Lease) -> bool:
        unchanged = Lease.objects.filter(name=self.name, changes=lease.changes)
        self._renewed = time.monotonic()
        return bool(
            unchanged.update(
                holder=self.holder,
                expires_at=timezone.now() + timedelta(seconds=TERM),
                changes=F("changes") + 1,
                reader_waiting=False,
            )
        )

    def _write(self, holder: str, seconds: float) -> bool:
        self._renewed = time.monotonic()
        return bool(
            Lease.objects.filter(name=self.name, holder=self.holder).update(
                holder=holder,
                expires_at=timezone.now() + timedelta(seconds=seconds),
                changes=F("changes") + 1,
            )
        )


def _seconds_left(lease: Lease) -> float:
    left = (lease.expires_at - timezone.now()).total_seconds()
    longest = TERM if lease.holder else max(LONGEST_REST, settings.ARXIV_DELAY)
    clock_was_put_back = left > longest + CLOCK_SLACK
    return 0 if clock_was_put_back or _has_died(lease.holder) else max(0, min(left, longest))


def _has_died(holder: str) -> bool:
    """Say whether a holder is known to be gone, which only its own machine can tell."""
    if not holder or os.name != "posix":
        return False
    host, pid, _ = holder.rsplit(" ", 2)
    if host != socket.gethostname():
        return False
    try:
        os.kill(int(pid), 0)  # Signal 0 only asks whether the process exists.
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
