"""Finds the clauses that could not be replayed, because one of their loads overwrites a source."""

from __future__ import annotations

from wavesmith.analysis.graph import Need

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.analysis.effects import Effect
    from wavesmith.analysis.graph import Graph, Place
    from wavesmith.analysis.model import Model
    from wavesmith.analysis.rules import Clause

    # Of the clause that is open: its rule, its sources, its results, and the sources that it has spoiled.
    Open = tuple[Clause | None, int, int, int]

_CLOSED: Open = (None, 0, 0, 0)


def find_clauses(model: Model, graph: Graph) -> dict[int, list[Need]]:
    needs: dict[int, list[Need]] = {}
    rules = {kind: rule for rule in model.rules.clauses for kind in graph.kinds if rule.who in kind.sets}

    def run(block: int, state: Open) -> Open:
        rule, sources, results, spoiled = state
        found = []
        for index, effect in enumerate(graph.blocks[block]):
            joined = rules.get(effect.kind)
            if joined is None:
                rule = rule if not effect.kind.states else None
                continue
            if joined is rule and results:
                spoiled |= effect.writes & (sources | effect.reads)
                if spoiled or joined.stores in effect.kind.sets:
                    found.append(_need(graph, (block, index), joined, spoiled))
                    rule = None
            if joined is not rule:
                rule, sources, results, spoiled = joined, 0, 0, effect.reads & effect.writes
            sources |= effect.reads
            results |= effect.writes
        needs[block] = found
        return (rule, sources, results, spoiled) if rule else _CLOSED

    if rules:
        # A branch ends a clause, so only one predecessor can have one open.
        graph.solve(_CLOSED, run, lambda first, second: second if second[0] else first)
    return needs


def _need(graph: Graph, place: Place, rule: Clause, spoiled: int) -> Need:
    def step(progress: int, earlier: Effect, _: Place) -> int | bool:
        return rule.who in earlier.kind.sets and (bool(earlier.reads & spoiled) or progress)

    def cause() -> Place | None:
        previous = graph.search_back(place, 1, lambda _, earlier, __: rule.who in earlier.kind.sets)
        return graph.search_back(place, 1, step) or previous

    return Need(place[1], [rule.cure], spoiled, cause, rule)
