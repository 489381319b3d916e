"""Copies blocks, so that paths which must go different ways later do not meet.

Each call gets its own copy of a subroutine in this way, and one caller's loads do not return to another.
"""

from __future__ import annotations

from wavesmith.analysis.flow.graph import Graph
from wavesmith.analysis.model.registers import lowest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterable
    from typing import TypeVar

    from wavesmith.analysis.flow.addresses import Source, Trace

    Facts = TypeVar("Facts", bound=Hashable)
    # For registers that hold an address: the register, where the address was taken, and the address.
    Held = frozenset[tuple[int, int, int]]

# The copies may be so many times the code, and add so many instructions.
_MOST_GROWTH, _MOST_ADDED = 64, 200_000


def with_copies(
    graph: Graph, start: Facts, follow: Callable[[int, Facts], Iterable[tuple[int, Facts]]]
) -> Graph:
    """With a copy of each block for all the facts that reach it. Past the limits, nothing is copied.

    `follow` gives the successors that the facts allow, and the facts on the way to each.
    """
    size = sum(map(len, graph.blocks))
    room = min(_MOST_GROWTH * size, size + _MOST_ADDED)
    copies = [(0, start)]
    numbers = {copies[0]: 0}
    successors = []
    for block, facts in copies:
        if (room := room - len(graph.blocks[block])) < 0:
            return graph
        following = list(follow(block, facts))
        for copy in following:
            if copy not in numbers:
                numbers[copy] = len(copies)
                copies.append(copy)
        successors.append([numbers[copy] for copy in following])
    blocks = [graph.blocks[block] for block, _ in copies]
    return Graph(blocks, successors, graph.is_called, [graph.starts[block] for block, _ in copies])


def by_addresses(graph: Graph, traces: list[Trace]) -> Graph:
    """Each of these jumps goes only to the address that its path has made."""
    moves = {at: sources for trace in traces for at, sources in trace.moves.items()}
    needed = {later for trace in traces for later in trace.distances}

    def follow(block: int, facts: Held) -> Iterable[tuple[int, Held]]:
        held = {register: (origin, address) for register, origin, address in facts}
        targets = graph.successors[block]
        for at, effect in zip(graph.offsets(block), graph.blocks[block], strict=False):
            is_jump = "isIndirectBranch" in effect.shape.flags
            if is_jump and (used := held.get(lowest(effect.named(("src0",))))):
                origin, address = used
                targets = [target for target in targets if graph.starts[target] == address]
                # Once an address has served for the last time, the paths can meet again.
                held = {key: each for key, each in held.items() if each[0] != origin or (at, key) in needed}
            made = _made(at, moves.get(at, []), held)
            held = {register: each for register, each in held.items() if not register & effect.writes}
            if made:
                held[lowest(effect.named(("sdst",)))] = made
        facts = frozenset((register, *each) for register, each in held.items())
        return [(target, facts) for target in targets]

    nothing: Held = frozenset()
    return with_copies(graph, nothing, follow)


def _made(at: int, sources: list[Source], held: dict[int, tuple[int, int]]) -> tuple[int, int] | None:
    if len(sources) != 1:
        return None
    register, added = sources[0]
    origin, address = held.get(register, (None, 0)) if register else (at, 0)
    return None if origin is None else (origin, address + added)
