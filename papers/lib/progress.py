"""Report how far a long job has got, in lines that suit a log as well as a terminal."""

import sys
from collections.abc import Callable

STEP = 2000


def report_progress(job: str, total: int) -> Callable[[int], None]:
    """Return a function to call with the size of each batch, once that batch is done."""
    done = 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if done // STEP > (done - size) // STEP:
            sys.stderr.write(f"{job}: {done:,} of {total:,}\n")

    return advance
