"""Finds a read of LDS that can only be meant for a load which has not arrived there.

Addresses are not known, and kernels rightly read one part of LDS while loads fill another. So only the
first read on a path is judged: it races if loads are in flight, and nothing can have reached LDS before it.

The state is how many operations the counter has counted from the first load on, or one of the two below.
Where paths meet, the greater holds.
"""

from __future__ import annotations

from wavesmith.analysis.passes.needs import Need

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.analysis.flow.graph import Graph, Place
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model
    from wavesmith.analysis.model.rules import LDSLoad

_PAST_FIRST_READ, _MAY_BE_WRITTEN = -1, 1 << 16


def find_lds_loads(model: Model, graph: Graph) -> dict[int, list[Need]]:
    needs: dict[int, list[Need]] = {}
    for rule in () if graph.is_called else model.rules.lds_loads:
        if any(rule.who in kind.sets for kind in graph.kinds):
            needs |= _races(model, graph, rule)
    return needs


def _races(model: Model, graph: Graph, rule: LDSLoad) -> dict[int, list[Need]]:
    most = model.rules.counters[rule.counter]
    counted = {rule.who, *(event.who for event in model.rules.events if event.counter == rule.counter)}
    needs: dict[int, list[Need]] = {}

    def run(block: int, depth: int) -> int:
        needs.pop(block, None)
        for index, effect in enumerate(graph.blocks[block] if depth != _PAST_FIRST_READ else ()):
            kind = effect.kind
            if model.is_in("reads_lds", effect):
                if 0 < depth <= most:
                    needs[block] = [_need(model, graph, (block, index), rule)]
                return _PAST_FIRST_READ
            if rule.who in kind.sets:
                depth += 1
            elif model.is_in("may_write_lds", effect) or kind.is_call:
                depth = _MAY_BE_WRITTEN
            elif depth and not counted.isdisjoint(kind.sets):
                depth += 1
            if depth > kind.waits.get(rule.counter, most):
                depth = _MAY_BE_WRITTEN
        return depth

    graph.solve(0, run, max)
    return needs


def _need(model: Model, graph: Graph, place: Place, rule: LDSLoad) -> Need:
    def step(progress: int, earlier: Effect, _: Place) -> int | bool:
        return rule.who in earlier.kind.sets or progress

    return Need(
        place[1], model.waiting({rule.counter: 0}), 0, lambda: graph.search_back(place, 1, step), rule
    )
