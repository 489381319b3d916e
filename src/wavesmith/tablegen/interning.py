"""The tables that make equal values one object, so that comparing and hashing them costs nothing.

They belong to the evaluation in progress, which is why evaluations take turns. They are module state
and not an argument because they are reached from every constructor on the hottest path.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from wavesmith.memo import Memo
from wavesmith.tablegen import limits
from wavesmith.tablegen.problems import Problem

_K = TypeVar("_K")
_V = TypeVar("_V")

_tables: list[dict[Any, Any]] = []
_BYTES_OF_A_POINTER, _BYTES_OF_AN_ENTRY = 8, 160


def table() -> dict[Any, Any]:
    _tables.append({})
    return _tables[-1]


def memo_table(make: Callable[[_K], _V]) -> Memo[_K, _V]:
    memo = Memo(make)
    _tables.append(memo)
    return memo


class _Room:
    """What is left for large values. The tables never let go of one, so a loop could fill the memory."""

    def __init__(self) -> None:
        self.bytes = float("inf")
        self._entries = 0

    def take(self, elements: int) -> None:
        """Elements cost more if they are new too, which the growth of the tables shows."""
        before, self._entries = self._entries, sum(map(len, _tables))
        new = min(elements, max(0, self._entries - before))
        self.bytes -= elements * _BYTES_OF_A_POINTER + new * _BYTES_OF_AN_ENTRY
        if self.bytes < 0:
            most = f"{limits.LARGE_VALUE_BYTES >> 20} MB"
            raise Problem(f"long lists, dags, bits and strings may take at most {most} in all")


room = _Room()


@contextmanager
def fresh_tables() -> Iterator[None]:
    """Values outlive this block, but those made afterwards are no longer identical to them."""
    room.bytes = limits.LARGE_VALUE_BYTES
    try:
        yield
    finally:
        room.bytes = float("inf")
        for each in _tables:
            each.clear()
