"""How far an input may go, each far above what LLVM's own descriptions need, and the room to get there."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wavesmith import collector
from wavesmith.tablegen.problems import Problem

INCLUDES = 100_000
INCLUDE_DEPTH = 200
TOKENS = 20_000_000
BITS_WIDTH = 1 << 16
LIST_LENGTH = 1 << 20
STRING_LENGTH = 1 << 26
VALUE_SIZE = 1 << 24
LARGE_VALUE = 256  # the size from which a value counts towards `LARGE_VALUE_BYTES`
LARGE_VALUE_BYTES = 1 << 30
CLASS_TEXT = 1 << 28
ANCESTORS = 1 << 12
MULTICLASS_ENTRIES = 1 << 17
EXPANSION = 1 << 21
RECORDS = 1 << 22
CALL_DEPTH = 2_000
STEPS = 1 << 23
STEPS_FOR_A_RECORD = 32
STEPS_FOR_A_SCOPE = 16

_PYTHON_FRAMES = 30_000

_turn = threading.RLock()


def check_length(length: int) -> None:
    if length > LIST_LENGTH:
        raise Problem(f"a list or range may have at most {LIST_LENGTH:,} elements, not {length:,}")


def check_characters(length: int) -> None:
    if length > STRING_LENGTH:
        raise Problem(f"a string may have at most {STRING_LENGTH:,} characters")


def check_size(size: int) -> None:
    """Parts are shared, so a value that is cheap to make can be too large for anyone to walk."""
    if size > VALUE_SIZE:
        raise Problem(f"a value may have at most {VALUE_SIZE:,} parts when it is written out")


class Effort:
    """Entered by each call and iteration. The outermost may take `STEPS`, with all those inside it."""

    __slots__ = ("_depth", "_steps")

    def __init__(self) -> None:
        self._depth = self._steps = 0

    def __enter__(self) -> None:
        if not self._depth:
            self._steps = 0
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1

    def take(self, steps: int) -> None:
        self._steps += steps
        if self._steps > STEPS:
            raise Problem(f"a value may take at most {STEPS:,} steps to compute")


@contextmanager
def room_to_work() -> Iterator[None]:
    """Allow deep recursion, and pause the cycle collector, which would scan millions of live values.

    Both are settings of the whole process, as are the tables of `interning`, so threads take turns.
    """
    with _turn, collector.paused(is_kept=True):
        old_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(old_limit, _PYTHON_FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(old_limit)
