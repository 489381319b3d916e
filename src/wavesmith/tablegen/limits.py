"""How far an input may go, each far above what LLVM's own descriptions need, and the room to get there."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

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
_MANY_OBJECTS = 100_000


_turn = threading.RLock()


@contextmanager
def room_to_work() -> Iterator[None]:
    """Allow deep recursion, and pause the cycle collector, which would scan millions of live values.

    Both are settings of the whole process, as are the tables of `interning`, so threads take turns.
    """
    with _turn:
        was_collecting, old_limit = gc.isenabled(), sys.getrecursionlimit()
        gc.disable()
        sys.setrecursionlimit(max(old_limit, _PYTHON_FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(old_limit)
            if was_collecting:
                _age_new_objects()
                gc.enable()


def _age_new_objects() -> None:
    """Move them to the oldest generation, or the collector would scan them all twice on their way there."""
    if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
