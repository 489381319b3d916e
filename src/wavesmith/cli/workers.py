"""Makes the parts of a long output on several cores, and writes them in order.

Each core makes its parts in a forked process, and writes them to the output itself when its turn comes.
Unlike with `cores.spread`, no text passes between processes, and only one part for each is ever in memory.
"""

from __future__ import annotations

import os
import signal
from contextlib import suppress

from wavesmith.diagnostics import WavesmithError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import BinaryIO

    Part = Callable[[], Iterable[bytes]]

_GO, _DONE, _FAILED = b"g", b"d", b"f"


def write_in_order(
    parts: Sequence[Part], file: BinaryIO, processes: int, report: Callable[[float], None] | None
) -> None:
    """`report` is told the fraction of the parts that has been written."""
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
            if report:
                report((index + 1) / len(parts))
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
        os.kill(self._process, signal.SIGKILL)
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
