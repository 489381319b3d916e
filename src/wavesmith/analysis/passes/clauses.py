"""Finds the clauses that could not be replayed, because one of their loads overwrites a source."""

from __future__ import annotations

from wavesmith.analysis.passes.needs import Need

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.analysis.flow.graph import Graph, Place
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model
    from wavesmith.analysis.model.rules import Clause

    # The last instructions of the clause that is open.
    Open = tuple[Effect, ...]

# No counter lets more be in flight.
_LONGEST_CLAUSE = 64


def find_clauses(model: Model, graph: Graph) -> dict[int, list[Need]]:
    needs: dict[int, list[Need]] = {}
    rules = {kind: rule for rule in model.rules.clauses for kind in graph.kinds if rule.who in kind.sets}

    def run(block: int, clause: Open) -> Open:
        found = []
        for index, effect in enumerate(graph.blocks[block]):
            rule = rules.get(effect.kind)
            if rule is None:
                clause = ()
            elif not clause or rules[clause[0].kind] is not rule:
                clause = (effect,)
            else:
                sources, results = effect.reads, 0
                for each in clause:
                    sources |= each.reads
                    results |= each.writes
                spoiled = (results | effect.writes) & sources
                if results and (spoiled or rule.stores in effect.kind.sets):
                    found.append(_need(graph, (block, index), rule, spoiled))
                    clause = ()
                clause = (*clause, effect)[-(_LONGEST_CLAUSE if model.is_strict else rule.reach) :]
        needs[block] = found
        return clause

    if rules:
        # A branch ends a clause, so only one predecessor can have one open.
        start: Open = ()
        graph.solve(start, run, lambda first, second: second or first)
    return needs


def _need(graph: Graph, place: Place, rule: Clause, spoiled: int) -> Need:
    def step(progress: int, earlier: Effect, _: Place) -> int | bool:
        return rule.who in earlier.kind.sets and (bool(earlier.reads & spoiled) or progress)

    def cause() -> Place | None:
        previous = graph.search_back(place, 1, lambda _, earlier, __: rule.who in earlier.kind.sets)
        return graph.search_back(place, 1, step) or previous

    return Need(place[1], [rule.cure], spoiled, cause, rule)
