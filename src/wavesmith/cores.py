"""Runs independent tasks on several cores, in forked processes that share all that was loaded before.

Workers only save time: a task that has no result from one, for whatever reason, is run here. So errors are
raised as they would be on one core. `multiprocessing` would take longer to import than most jobs take.
"""

from __future__ import annotations

import mmap
import os
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import NoReturn, TypeVar

    T = TypeVar("T")


def usable() -> int:
    """How many cores `spread` can use here."""
    if not hasattr(os, "fork"):
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(tasks: Sequence[Callable[[], T]], cores: int) -> list[T]:
    """The results in order, which `pickle` must take. A task may run twice, which must do no harm.

    Each process starts on a share of neighbouring tasks, which tend to reuse what it remembers, and then
    helps the others from the far ends of theirs.
    """
    cores = min(cores, len(tasks))
    if cores < 2:
        return [task() for task in tasks]
    import pickle

    taken = mmap.mmap(-1, len(tasks))

    def take_share(core: int) -> dict[int, T]:
        first, end = (len(tasks) * each // cores for each in (core, core + 1))
        results = {}
        for index in (*range(first, end), *reversed(range(first)), *reversed(range(end, len(tasks)))):
            if not taken[index]:
                taken[index] = True
                results[index] = tasks[index]()
        return results

    def work(core: int, writing: int) -> None:
        with open(writing, "wb") as pipe:
            pipe.write(pickle.dumps(take_share(core), pickle.HIGHEST_PROTOCOL))

    with ExitStack() as stack:
        pipes = []
        for core in range(1, cores):
            reading, writing = os.pipe()
            stack.enter_context(forked(partial(work, core, writing), closing=[reading]))
            os.close(writing)
            pipes.append(stack.enter_context(open(reading, "rb")))
        try:
            results = take_share(0)
        except Exception:
            # An earlier task may fail too, and its error is the one that a single core would raise.
            results, pipes = {}, []
        for pipe in pipes:
            with suppress(EOFError, pickle.UnpicklingError):
                results |= pickle.load(pipe)
    return [results[index] if index in results else task() for index, task in enumerate(tasks)]


@contextmanager
def meanwhile(chore: Callable[[], object], cores: int) -> Iterator[None]:
    """Do a chore that may fail unnoticed, such as filling a cache, by the end of the block."""
    with forked(chore, is_awaited=True) if cores > 1 else nullcontext(False) as has_started:
        if not has_started:
            chore()
        yield


@contextmanager
def forked(
    job: Callable[[], object], closing: Iterable[int] = (), is_awaited: bool = False
) -> Iterator[bool]:
    """Whether a process could be started for the job, which first closes some descriptors.

    When the block ends, the job is interrupted unless it `is_awaited`. It unwinds, so no half file is left.
    """
    import signal

    interruptions = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}

    def interrupt(*_: object) -> NoReturn:
        for each in interruptions:
            signal.signal(each, lambda *_: None)
        raise SystemExit

    # No signal may make the new process unwind the stack that it has inherited.
    mask, process = signal.pthread_sigmask(signal.SIG_BLOCK, interruptions), -1
    with suppress(OSError):
        process = os.fork()
    if not process:
        try:
            with suppress(BaseException):
                for each in interruptions:
                    if each == signal.SIGTERM or signal.getsignal(each) != signal.SIG_IGN:
                        signal.signal(each, interrupt)
                signal.pthread_sigmask(signal.SIG_UNBLOCK, interruptions)
                for descriptor in closing:
                    os.close(descriptor)
                job()
            signal.pthread_sigmask(signal.SIG_BLOCK, interruptions)
        finally:
            os._exit(0)
    try:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        yield process > 0
    finally:
        if process > 0:
            with suppress(ProcessLookupError, ChildProcessError):  # where SIGCHLD is ignored
                if not is_awaited:
                    os.kill(process, signal.SIGTERM)
                os.waitpid(process, 0)
