"""A progress bar for long jobs."""

from __future__ import annotations

import os
import sys
import time
from contextlib import ExitStack, contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_SECONDS_BEFORE_PROGRESS = 1.0


@contextmanager
def progress_bar(title: str, is_wanted: bool | None = None) -> Iterator[Callable[[float], None] | None]:
    """Gives what takes the fraction done. By default a bar appears on a terminal, if the run is long."""
    if not (sys.stderr.isatty() if is_wanted is None else is_wanted):
        yield None
        return
    due = time.monotonic() + (0 if is_wanted else _SECONDS_BEFORE_PROGRESS)
    bar = None

    def report(fraction: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due and (bar is None or fraction < 1):
            return
        if bar is None:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            bar = Progress(
                console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
            )
            stack.enter_context(bar)
            bar.add_task(escape(os.path.basename(title)), total=1)
        bar.update(bar.task_ids[0], completed=fraction, refresh=True)
        due = time.monotonic() + 0.1

    with ExitStack() as stack:
        yield report
