"""Chooses the groups to take out of a bank in which too many registers are live."""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable

from wavesmith.compiler.allocating.liveness import spans_of
from wavesmith.compiler.machine.code import Code, Group, Instruction, Register

_LOOP_WEIGHT, _DEEPEST_WEIGHED = 8, 6


def pressure_of(groups: list[Group], end: int) -> list[int]:
    """How many of their registers are live at each position."""
    changes = [0] * (end + 1)
    for group in groups:
        for _, start, stop in spans_of(group):
            changes[start] += 1
            changes[stop] -= 1
    return list(itertools.accumulate(changes))


def is_movable(group: Group) -> bool:
    """A copy leaves out the inactive lanes, which an instruction that reads across lanes may want."""
    return not (
        group.is_fixed or group.is_temporary or any(each.is_read_by_other_lanes for each in group.members)
    )


def cheapest_first(
    code: Code, groups: list[Group], costly: Callable[[Instruction], Iterable[Register]]
) -> list[Group]:
    """Those that are live for longest and cost least. `costly` gives the operands that would need a move."""
    costs: Counter[Group] = Counter()
    for block in code.blocks:
        weight = _LOOP_WEIGHT ** min(block.loop_depth, _DEEPEST_WEIGHED)
        for instruction in block.instructions:
            for register in costly(instruction):
                costs[register.group] += weight

    def cost(group: Group) -> float:
        return (costs[group] + 1) / sum(stop - start for _, start, stop in spans_of(group))

    return sorted(filter(is_movable, groups), key=cost)


def _peaks(groups: list[Group]) -> list[int]:
    """Whatever is live together anywhere is also live together at one of these positions."""
    spans = [span for group in groups for span in spans_of(group)]
    starts = sorted({start for _, start, _ in spans})
    return sorted({starts[bisect_left(starts, stop) - 1] for _, _, stop in spans})


def relieve(
    groups: list[Group], room: int, end: int, candidates: list[Group], take: Callable[[Group], bool]
) -> bool:
    """Offers `take` each candidate that is live where over `room` registers still are. True if any went."""
    pressure = pressure_of(groups, end)
    crowded = [position for position in _peaks(groups) if pressure[position] > room]
    is_relieved = False
    for group in candidates:
        spans = [
            (bisect_left(crowded, start), bisect_left(crowded, stop)) for _, start, stop in spans_of(group)
        ]
        relieved = [position for first, last in spans for position in crowded[first:last]]
        if relieved and take(group):
            is_relieved = True
            for position in relieved:
                pressure[position] -= 1
            for first, last in sorted(spans, reverse=True):
                crowded[first:last] = [each for each in crowded[first:last] if pressure[each] > room]
    return is_relieved
