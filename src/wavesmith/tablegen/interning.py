"""The tables that make equal values one object, so that comparing and hashing them costs nothing.

They belong to the evaluation in progress, which is why evaluations take turns. They are module state
and not an argument because they are reached from every constructor on the hottest path.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from wavesmith.tablegen import limits
from wavesmith.tablegen.problems import Problem

_K = TypeVar("_K")
_V = TypeVar("_V")

_tables: list[dict[Any, Any]] = []
_room = float("inf")


class Memo(dict[_K, _V]):
    """`memo[key]` is `make(key)`, computed once. A hit runs no Python code."""

    __slots__ = ("_make",)

    def __init__(self, make: Callable[[_K], _V]) -> None:
        self._make = make

    def __missing__(self, key: _K) -> _V:
        value = self[key] = self._make(key)
        return value


def table() -> dict[Any, Any]:
    _tables.append({})
    return _tables[-1]


def memo_table(make: Callable[[_K], _V]) -> Memo[_K, _V]:
    memo = Memo(make)
    _tables.append(memo)
    return memo


def hold(words: int) -> None:
    """Account for a large value. The tables never let go of one, so a loop could fill the memory."""
    global _room
    _room -= words
    if _room < 0:
        most = f"{limits.LARGE_VALUES_IN_ALL:,} elements"
        raise Problem(f"the long lists, dags, bits and strings may have at most {most} in all")


@contextmanager
def fresh_tables() -> Iterator[None]:
    """Values outlive this block, but those made afterwards are no longer identical to them."""
    global _room
    _room = limits.LARGE_VALUES_IN_ALL
    try:
        yield
    finally:
        _room = float("inf")
        for each in _tables:
            each.clear()
