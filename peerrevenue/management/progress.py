"""Show a long command's progress, on a terminal or in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from time import monotonic

from rich.console import Console
from rich.progress import Progress, ProgressColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Column

LOG_EVERY = 10  # Seconds.


@contextmanager
def live_display(verbosity: int, *columns: ProgressColumn) -> Iterator[Progress]:
    """Show a spinner, a clock and a description, but only on a terminal."""
    console = Console(file=sys.stderr)
    display = Progress(
        SpinnerColumn(),
        *columns,
        TimeElapsedColumn(),
        # It wraps, or a long line would squeeze the other columns out.
        TextColumn("{task.description}", markup=False, table_column=Column(ratio=1)),
        console=console,
        expand=True,
        transient=True,
        disable=not (verbosity and console.is_terminal),
    )
    with nullcontext() if display.disable else display:
        yield display


@contextmanager
def show_count(label: str, verbosity: int, total: int = 0) -> Iterator[Callable[[int], None]]:
    """Give a function to call with a running count: one live line on a terminal, else a log."""
    logged_at = monotonic()
    with live_display(verbosity) as display:
        task = display.add_task(label)

        def show(count: int) -> None:
            nonlocal logged_at
            line = f"{label}: {count:,}" + (f" of {total:,}" if total else "")
            display.update(task, description=line)
            if verbosity and display.disable and monotonic() - logged_at >= LOG_EVERY:
                display.console.out(line, highlight=False)
                logged_at = monotonic()

        yield show
