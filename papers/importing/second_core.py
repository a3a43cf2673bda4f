"""Rendering a long file's next batch in another process, while this one stores the last.

It only saves time: whatever the other process does not deliver, `papers.ingest` renders itself.
"""

import multiprocessing
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, TypeVar

import django

if TYPE_CHECKING:  # The other process imports this module before it has set Django up.
    from papers.renditions import Manuscript, Renditions

Batch = TypeVar("Batch")

# Starting a process takes about as long as storing this many batches.
BATCHES_ALONE = 3


def render_ahead(
    batches: Iterator[Batch], read: Callable[[Batch], list["Manuscript"]]
) -> Iterator[tuple[Batch, "Renditions"]]:
    """Each batch, with the renditions of the manuscripts that `read` finds in it."""
    yield from ((batch, {}) for batch in islice(batches, BATCHES_ALONE))
    if (batch := next(batches, None)) is None:
        return
    # Not a fork, which would share this process's connection to the database.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=[theirs], daemon=True)
    with ours:
        with theirs:
            process.start()
        _ask(ours, read(batch))
        while batch is not None:
            following = next(batches, None)
            manuscripts = read(following) if following is not None else []
            renditions = _collect(ours)
            _ask(ours, manuscripts)
            yield batch, renditions
            batch = following
    process.join()


def _ask(pipe: Connection, manuscripts: list["Manuscript"]) -> None:
    with suppress(OSError):
        pipe.send(manuscripts)


def _collect(pipe: Connection) -> "Renditions":
    try:
        renditions: Renditions = pipe.recv()
    except (EOFError, OSError):
        return {}
    return renditions


def _serve(pipe: Connection) -> None:
    """Ends when the pipe closes, as it does however the import ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    django.setup()
    from papers.renditions import render  # noqa: PLC0415

    with suppress(EOFError, OSError):
        while True:
            renditions = {}
            for manuscript in pipe.recv():
                with suppress(Exception):  # The import meets it again, and names the paper.
                    renditions[manuscript] = render(manuscript)
            pipe.send(renditions)
