"""Operations on sequences that the standard library lacks."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from operator import itemgetter
from typing import TypeVar

_T = TypeVar("_T")


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """Of the start that both have."""
    unequal = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(unequal, min(len(first), len(second)))


def shared_ends(first: Sequence[object], second: Sequence[object]) -> tuple[int, int]:
    """The lengths of the start and of the end that both have, which do not overlap."""
    head = shared_length(first, second)
    return head, shared_length(first[head:][::-1], second[head:][::-1])


def picker(positions: Sequence[int]) -> Callable[[Sequence[_T]], tuple[_T, ...]]:
    """As `itemgetter`, but it gives a tuple for any number of positions."""
    if len(positions) > 1:
        return itemgetter(*positions)
    return lambda items: tuple([items[position] for position in positions])


def pair_off(
    old: Sequence[_T],
    new: Sequence[_T],
    key: Callable[[_T], Hashable],
    new_key: Callable[[_T], Hashable] | None = None,
) -> tuple[list[tuple[_T, _T]], list[_T], list[_T]]:
    """The pairs with equal keys, in order, and what is left on each side. A key of None pairs nothing."""
    if not (old and new):
        return [], list(old), list(new)
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for position, each_key in enumerate(map(new_key or key, new)):
        waiting[each_key].append(position)
    waiting.pop(None, None)
    pairs, left, taken = [], [], set()
    for each in old:
        if partners := waiting.get(key(each)):
            taken.add(partners[0])
            pairs.append((each, new[partners.popleft()]))
        else:
            left.append(each)
    return pairs, left, [each for position, each in enumerate(new) if position not in taken]
