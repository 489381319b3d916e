"""Makes the parts of a long output on several cores, and writes them in order.

Each core makes its parts in a forked process, and writes them to the output itself when its turn comes.
Unlike with `cores.spread`, no text passes between processes, and only one part for each is ever in memory.
"""

from __future__ import annotations

import os
from contextlib import ExitStack, suppress
from functools import partial

from wavesmith.cores import forked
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
    with ExitStack() as stack:
        workers: dict[int, _Worker] = {}
        for first in range(1, processes):
            if (worker := _Worker(parts[first::processes], file, workers.values(), stack)).has_started:
                workers[first] = worker
        for index, part in enumerate(parts):
            if index % processes in workers:
                workers[index % processes].take_turn()
            else:
                file.writelines(part())
                file.flush()
            if report:
                report((index + 1) / len(parts))


class _Worker:
    """It lives as long as `stack`."""

    def __init__(
        self, parts: Sequence[Part], file: BinaryIO, others: Iterable[_Worker], stack: ExitStack
    ) -> None:
        turns, self._turns = os.pipe()
        self._replies, replies = os.pipe()
        # With these closed, the worker sees the end of its pipe if the command is killed.
        closing = [worker._turns for worker in (*others, self)]
        self.has_started = stack.enter_context(forked(partial(_work, parts, file, turns, replies), closing))
        os.close(turns)
        os.close(replies)
        stack.callback(os.close, self._turns)
        stack.callback(os.close, self._replies)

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
