"""Writing long outputs: where they go, on how many cores they are made, and how far they have got.

Each core makes its parts in a forked process, and writes them to the output itself when its turn comes,
so no text passes between processes. `multiprocessing` would take longer to import than most jobs take.
"""

from __future__ import annotations

import marshal
import os
import sys
from contextlib import contextmanager, suppress

from wavesmith.diagnostics import WavesmithError
from wavesmith.files import replacing
from wavesmith.objects.elf import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any, BinaryIO, NoReturn

    Part = Callable[[], Iterable[bytes]]

_GO, _DONE, _FAILED = b"g", b"d", b"f"


@contextmanager
def opened(path: str | None) -> Iterator[BinaryIO]:
    """Standard output for None or `-`."""
    if path in (None, "-"):
        yield sys.stdout.buffer
    else:
        with replacing(path) as file:
            yield file


def refuse_to_replace(source: str, output: str | None, refuse: Callable[[str], NoReturn]) -> None:
    if output and os.path.isfile(output) and os.path.isfile(source) and os.path.samefile(source, output):
        refuse("the output would replace the input")


def add_jobs_option(parser: ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", metavar="N", type=int, help="the most cores to use; default: all")


def cores_for(arguments: Namespace) -> int:
    if arguments.jobs is not None and arguments.jobs < 1:
        arguments.refuse("--jobs must be 1 or more")
    if not hasattr(os, "fork"):
        return 1
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, arguments.jobs or usable)


def at_once(functions: Sequence[Callable[[], Any]]) -> list[Any]:
    """The results, which `marshal` must take. That of a process which fails is None."""
    others = []
    for function in functions[1:]:
        reading, writing = os.pipe()
        if not (process := os.fork()):
            try:
                os.close(reading)
                with open(writing, "wb") as pipe:
                    pipe.write(marshal.dumps(function()))
                os._exit(0)
            finally:
                os._exit(1)
        os.close(writing)
        others.append((process, reading))
    results = [functions[0]()]
    for process, reading in others:
        with open(reading, "rb") as pipe:
            data = pipe.read()
        results.append(None if os.waitpid(process, 0)[1] else marshal.loads(data))
    return results


def write_in_order(parts: Sequence[Part], file: BinaryIO, processes: int) -> Iterator[None]:
    """Yields when a part has been written."""
    processes = min(processes, len(parts))
    file.flush()
    workers: list[_Worker] = []
    try:
        for first in range(1, processes):
            workers.append(_Worker(parts[first::processes], file, workers))
        for index, part in enumerate(parts):
            if index % processes:
                workers[index % processes - 1].take_turn()
            else:
                file.writelines(part())
                file.flush()
            yield
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    def __init__(self, parts: Sequence[Part], file: BinaryIO, others: list[_Worker]) -> None:
        turns, self._turns = os.pipe()
        self._replies, replies = os.pipe()
        self._process = os.fork()
        if not self._process:
            try:
                # With these closed, the worker sees the end of its pipe if the command is killed.
                for worker in (*others, self):
                    os.close(worker._turns)
                _work(parts, file, turns, replies)
            finally:
                os._exit(0)
        os.close(turns)
        os.close(replies)

    def take_turn(self) -> None:
        with suppress(BrokenPipeError):  # it has failed already, and its reply says why
            os.write(self._turns, _GO)
        reply = os.read(self._replies, 1)
        if reply == _FAILED:
            import pickle

            with open(self._replies, "rb", closefd=False) as pipe:
                raise pickle.load(pipe)
        if reply != _DONE:
            raise WavesmithError("a worker process was killed, perhaps for lack of memory; try --jobs 1")

    def stop(self) -> None:
        os.close(self._turns)
        os.close(self._replies)
        os.waitpid(self._process, 0)


def _work(parts: Sequence[Part], file: BinaryIO, turns: int, replies: int) -> None:
    try:
        for part in parts:
            chunks = list(part())
            if not os.read(turns, 1):
                return
            file.writelines(chunks)
            file.flush()
            os.write(replies, _DONE)
    except Exception as error:
        import pickle

        os.write(replies, _FAILED + pickle.dumps(error))


def follow(steps: Iterable[None], count: int, title: str, is_shown: bool) -> None:
    """Run through the steps, with a progress bar on standard error if `is_shown`."""
    if is_shown:
        from rich.console import Console
        from rich.progress import Progress

        bar = Progress(
            console=Console(stderr=True), auto_refresh=False, redirect_stdout=False, transient=True
        )
        with bar:
            task = bar.add_task(title, total=count)
            for _ in steps:
                bar.update(task, advance=1, refresh=True)
    else:
        for _ in steps:
            pass


def table(headings: list[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Numbers go to the right of their columns. Lines are never wrapped, so that they can be searched."""
    values = list(rows)
    cells = [headings, *([printable(str(value)) for value in row] for row in values)]
    formats = [
        f"{{:{'>' if isinstance(value, int) else '<'}{max(map(len, column))}}}"
        for value, column in zip(values[0], zip(*cells, strict=True), strict=True)
    ]
    line = "  " + "  ".join([*formats[:-1], "{}"])
    return (line.format(*row).rstrip() + "\n" for row in cells)
