"""Showing that a long command is at work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

LOG_EVERY = 10  # Seconds.


@contextmanager
def show_count(label: str, verbosity: int, total: int = 0) -> Iterator[Callable[[int], None]]:
    """Give a function to call with a running count: one live line on a terminal, else a log."""
    console = Console(file=sys.stderr)
    columns = (SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    is_live = bool(verbosity) and console.is_terminal
    logged_at = monotonic()
    bar = Progress(*columns, console=console, transient=True)
    task = bar.add_task(label)

    def show(count: int) -> None:
        nonlocal logged_at
        line = f"{label}: {count:,}" + (f" of {total:,}" if total else "")
        bar.update(task, description=line)
        if verbosity and not is_live and monotonic() - logged_at >= LOG_EVERY:
            console.out(line, highlight=False)
            logged_at = monotonic()

    if is_live:
        with bar:
            yield show
    else:
        yield show
