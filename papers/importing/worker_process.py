"""Rendering a long file's next batch in another process, while this one stores the last.

It only saves time: whatever the other process does not deliver, `ingest` renders itself.
"""

import gc
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, TypeVar

import django

if TYPE_CHECKING:  # The other process imports this module before it has set Django up.
    from papers.storing.derived import DerivedBySource, SourceText

Batch = TypeVar("Batch")

# Starting a process takes about as long as storing this many batches.
BATCHES_ALONE = 3


def render_ahead(
    batches: Iterator[Batch], read: Callable[[Batch], list["SourceText"]]
) -> Iterator[tuple[Batch, "DerivedBySource"]]:
    """Each batch, with the renditions of the source_texts that `read` finds in it."""
    yield from ((batch, {}) for batch in islice(batches, BATCHES_ALONE))
    if (batch := next(batches, None)) is None:
        return
    # Not a fork, which would share this process's connection to the database.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=[theirs], daemon=True)
    with ours:
        with theirs, suppress(OSError):
            process.start()
        _swap(ours, read(batch))
        while batch is not None:
            following = next(batches, None)
            yield batch, _swap(ours, [] if following is None else read(following))
            batch = following
    if process.pid:
        process.join()


def _swap(pipe: Connection, source_texts: list["SourceText"]) -> "DerivedBySource":
    """Hand over the next source_texts, for the renditions of the last."""
    try:
        pipe.send(source_texts)
        renditions: DerivedBySource = pipe.recv()
    except (EOFError, OSError):
        return {}
    return renditions


def _serve(pipe: Connection) -> None:
    """Ends when the pipe closes, as it does however the import ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    django.setup()
    from papers.storing.derived import render  # noqa: PLC0415

    gc.freeze()  # Or the collector would keep walking all of Django.
    renditions: DerivedBySource = {}
    with suppress(EOFError, OSError):
        while True:
            source_texts = pipe.recv()
            pipe.send(renditions)
            renditions = {}
            with suppress(Exception):  # The import meets it again, and names the paper.
                renditions = render(source_texts)
