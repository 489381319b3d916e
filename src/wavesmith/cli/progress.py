"""A progress bar for long evaluations."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_SECONDS_BEFORE_PROGRESS = 1.0


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None] | None]:
    """On a terminal, a bar that appears once the run has proved to be long."""
    if not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + _SECONDS_BEFORE_PROGRESS
    bar = None

    def report(fraction: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if bar is None:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            bar = stack.enter_context(
                Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            )
            bar.add_task(escape(os.path.basename(title)), total=1)
        bar.update(bar.task_ids[0], completed=fraction, refresh=True)
        due = time.monotonic() + 0.1

    with ExitStack() as stack:
        yield report
