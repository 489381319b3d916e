"""Leaves out the paths on which one comparison would have two answers.

Handwritten kernels give each wave a part to play, and ask for the wave's number again at each stage.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from functools import reduce
from operator import or_

from wavesmith.analysis.flow.copies import with_copies
from wavesmith.analysis.model import registers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.analysis.flow.graph import Graph
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model

    # Comparisons, each with the value that it gives SCC.
    Answers = frozenset[tuple[Effect, bool]]


def by_comparisons(model: Model, graph: Graph) -> Graph:
    """The same graph, if no comparison decides two branches."""
    deciding = {block: each for block in graph.order if (each := _deciding(model, graph, block))}
    followed = {each for each, count in Counter(deciding.values()).items() if count > 1}
    if not followed:
        return graph
    written = [_written(effects) for effects in graph.blocks]

    def follow(block: int, answers: Answers) -> Iterator[tuple[int, Answers]]:
        answers = frozenset(each for each in answers if not each[0].reads & written[block])
        comparison, successors = deciding.get(block), graph.successors[block]
        if comparison not in followed:
            yield from ((successor, answers) for successor in successors)
            return
        taken_on = model.is_in("branches_if_set", graph.blocks[block][-1])
        for successor, answer in zip(successors, (not taken_on, taken_on), strict=True):
            if (comparison, not answer) not in answers:
                yield successor, answers | {(comparison, answer)}

    nothing: Answers = frozenset()
    return with_copies(graph, nothing, follow)


def are_joined(graph: Graph, pairs: list[tuple[int, int]]) -> bool:
    """Whether for each pair of offsets, some path leads from the first to the second."""
    starts = sorted(set(graph.starts))
    blocks = {tuple(starts[bisect_right(starts, at) - 1] for at in pair) for pair in pairs}
    bits = {first: 1 << number for number, first in enumerate({first for first, _ in blocks})}
    passed = dict.fromkeys(starts, 0)

    def run(block: int, before: int) -> int:
        after = before | bits.get(graph.starts[block], 0)
        passed[graph.starts[block]] |= after
        return after

    graph.solve(0, run, or_)
    return all(passed[second] & bits[first] for first, second in blocks)


def _written(effects: list[Effect]) -> int:
    return reduce(or_, (-1 if effect.kind.is_call else effect.writes for effect in effects), 0)


def _deciding(model: Model, graph: Graph, block: int) -> Effect | None:
    """The comparison that the block's last branch goes by, if its registers are as they were at the end."""
    effects = graph.blocks[block]
    if len(graph.successors[block]) != 2 or not model.is_in("branches_on_scc", effects[-1]):
        return None
    changed = 0
    for effect in reversed(effects):
        if effect.writes & registers.SCC:
            return effect if model.is_in("compares_scalars", effect) and not effect.reads & changed else None
        changed |= effect.writes
    return None
