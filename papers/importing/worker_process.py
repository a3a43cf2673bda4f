"""Work on a long file's next batch in a worker process, while this process stores the last."""

import gc
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from itertools import islice
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import TypeVar

import django

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# Starting a process takes about as long as storing this many batches.
BATCHES_ALONE = 3


def work_ahead(
    batches: Iterator[Batch], make_job: Callable[[Batch], Callable[[], Result]]
) -> Iterator[tuple[Batch, Result | None]]:
    """Yield each batch with its job's result, or with None if the caller must do the job itself."""
    yield from ((batch, None) for batch in islice(batches, BATCHES_ALONE))
    if not (waiting := list(islice(batches, 1))):
        return
    # Not a fork, which would share this process's connection to the database.
    with (
        suppress(OSError, NotImplementedError, BrokenExecutor),
        ProcessPoolExecutor(1, get_context("spawn"), _start_worker) as pool,
    ):
        jobs = [pool.submit(make_job(batch)) for batch in waiting]
        while waiting:
            for batch in islice(batches, 1):
                waiting.append(batch)
                jobs.append(pool.submit(make_job(batch)))
            job = jobs.pop(0)
            yield waiting.pop(0), None if job.exception() else job.result()
    # These are left if the worker died or could not start.
    yield from ((batch, None) for rest in (waiting, batches) for batch in rest)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()
    django.setup()
    gc.freeze()  # Or the collector would keep walking all of Django.


def _exit_with_parent() -> None:
    """Leave no worker behind when the import is killed."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
