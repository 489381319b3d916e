"""How far an input may go, each far above what LLVM's own descriptions need, and the room to get there."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wavesmith import collector

INCLUDES = 100_000
INCLUDE_DEPTH = 200
TOKENS = 50_000_000
BITS_WIDTH = 1 << 16
LIST_LENGTH = 1 << 20
STRING_LENGTH = 1 << 26
EXPANSION = 1 << 21
RECORDS = 1 << 22
CALL_DEPTH = 2_000

_PYTHON_FRAMES = 30_000


_turn = threading.RLock()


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
