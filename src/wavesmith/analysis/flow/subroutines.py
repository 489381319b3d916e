"""Gives each call its own copy of a subroutine, so that one caller's loads do not return to another."""

from __future__ import annotations

from wavesmith.analysis.flow.graph import Graph

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping

    # For each pair of registers that holds a return address: the pair, and the block that it leads to.
    Links = frozenset[tuple[int, int]]

# The copies may be so many times the code, and add so many instructions.
_MOST_GROWTH, _MOST_ADDED = 64, 200_000


def with_copies(graph: Graph, calls: Mapping[int, int], returns: Container[int]) -> tuple[Graph, list[int]]:
    """The new graph, and which block each of its blocks is a copy of. Past the limits, nothing is copied.

    `calls` leads from each block that ends in a call to the one that follows it.
    """
    size = sum(map(len, graph.blocks))
    room = min(_MOST_GROWTH * size, size + _MOST_ADDED)
    copies: list[tuple[int, Links]] = [(0, frozenset())]
    numbers = {copies[0]: 0}
    successors: list[list[int]] = []
    for block, links in copies:
        effects, targets = graph.blocks[block], graph.successors[block]
        if (room := room - len(effects)) < 0:
            return graph, list(range(len(graph.blocks)))
        if block in calls or block in returns:
            pair = effects[-1].writes if block in calls else effects[-1].named(("src0",))
            resumed = [target for held, target in links if held == pair]
            links = frozenset(link for link in links if link[0] != pair)
            if block in calls:
                links |= {(pair, calls[block])}
            elif resumed:
                targets = resumed
        for target in targets:
            if (target, links) not in numbers:
                numbers[target, links] = len(copies)
                copies.append((target, links))
        successors.append([numbers[target, links] for target in targets])
    originals = [block for block, _ in copies]
    return Graph([graph.blocks[block] for block in originals], successors, graph.is_called), originals
