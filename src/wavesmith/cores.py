"""Runs independent tasks on several cores, in forked processes that share all that was loaded before.

Workers only save time: a task that has no result from one, for whatever reason, is run here. So errors are
raised as they would be on one core. `multiprocessing` would take longer to import than most jobs take.
"""

from __future__ import annotations

import mmap
import os
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, NoReturn, TypeVar

    T = TypeVar("T")


def usable() -> int:
    """How many cores `spread` can use here."""
    if not hasattr(os, "fork"):
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(tasks: Sequence[Callable[[], T]], cores: int) -> list[T]:
    """The results in order, which `pickle` must take. A task may run twice, so it should only compute.

    Each process starts on a share of neighbouring tasks, which tend to reuse what it remembers, and then
    helps the others from the far ends of theirs.
    """
    cores = min(cores, len(tasks))
    if cores < 2:
        return [task() for task in tasks]
    import pickle
    import signal

    taken = mmap.mmap(-1, len(tasks))

    def take_share(core: int) -> dict[int, T]:
        first, end = (len(tasks) * each // cores for each in (core, core + 1))
        results = {}
        for index in (*range(first, end), *reversed(range(first)), *reversed(range(end, len(tasks)))):
            if not taken[index]:
                taken[index] = True
                results[index] = tasks[index]()
        return results

    workers = {}
    try:
        for core in range(1, cores):
            reading, writing = os.pipe()
            if not (process := os.fork()):
                os.close(reading)
                _work(take_share, core, writing)
            os.close(writing)
            workers[process] = reading
        try:
            results = take_share(0)
        except Exception:
            # An earlier task may fail too, and its error is the one that a single core would raise.
            return [task() for task in tasks]
        for reading in workers.values():
            with open(reading, "rb", closefd=False) as pipe:
                try:
                    results |= pickle.load(pipe)
                except (EOFError, pickle.UnpicklingError):
                    continue
    finally:
        for process, reading in workers.items():
            os.close(reading)
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
    return [results[index] if index in results else task() for index, task in enumerate(tasks)]


@contextmanager
def meanwhile(chore: Callable[[], object], cores: int) -> Iterator[None]:
    """Do a chore that may fail unnoticed, such as filling a cache, by the end of the block."""
    if cores < 2:
        chore()
        yield
    elif process := os.fork():
        try:
            yield
        finally:
            os.waitpid(process, 0)
    else:
        try:
            chore()
        finally:
            os._exit(0)


def _work(take_share: Callable[[int], Any], core: int, writing: int) -> NoReturn:
    import pickle

    try:
        with open(writing, "wb") as pipe:
            pipe.write(pickle.dumps(take_share(core), pickle.HIGHEST_PROTOCOL))
    finally:
        os._exit(0)
