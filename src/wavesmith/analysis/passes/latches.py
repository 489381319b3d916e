"""Finds the hazards that no distance cures: a register keeps a mark until some instruction wipes it."""

from __future__ import annotations

import functools
import operator

from wavesmith.analysis.model import registers
from wavesmith.analysis.passes.needs import Need

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.analysis.flow.graph import Graph, Place
    from wavesmith.analysis.model.effects import Effect, Kind
    from wavesmith.analysis.model.machine import Model
    from wavesmith.analysis.model.rules import Latch, Latched, Touch

    Plan = tuple[list[Latched], list[int], list[tuple[int, Touch]], list[Latch]]


@functools.cache
def _plan(model: Model, kind: Kind) -> Plan:
    """The hazards that the kind may meet, and the latches that it wipes, erases in part and sets."""
    latches = model.rules.latches.values()
    return (
        [each for each in model.rules.latched if each.second in kind.touches],
        [each.number for each in latches if each.until in kind.sets],
        [(each.number, each.eraser) for each in latches if each.eraser and each.eraser in kind.touches],
        # A mark that is taken over is one from an earlier instruction.
        sorted(
            (each for each in latches if each.setter in kind.touches), key=lambda each: not each.takes_over
        ),
    )


def find_latched(model: Model, graph: Graph) -> dict[int, list[Need]]:
    latches = list(model.rules.latches.values())
    needs: dict[int, list[Need]] = {}
    if not latches:
        return needs
    plans = {kind: _plan(model, kind) for kind in graph.kinds}
    left_by_callers = [each.setter.files if each.is_set_by_callers else 0 for each in latches]

    def run(block: int, state: list[int]) -> list[int]:
        marks = list(state)
        found = []
        for index, effect in enumerate(graph.blocks[block]):
            hazards, wiped, erased, set_ = plans[effect.kind]
            for hazard in hazards:
                if marks[hazard.latch.number]:
                    met = [each for each in hazards if marks[each.latch.number] & effect.touched(each.second)]
                    if met:
                        found.append(_need(model, graph, (block, index), met, marks))
                        for cure in map(model.effect_of, found[-1].cure):
                            _mark(marks, cure, *_plan(model, cure.kind)[1:])
                    break
            if wiped or erased or set_:
                _mark(marks, effect, wiped, erased, set_)
            if effect.kind.is_call:
                marks = list(left_by_callers)
        needs[block] = found
        return marks

    start = left_by_callers if graph.is_called else [0] * len(latches)
    graph.solve(start, run, lambda first, second: list(map(operator.or_, first, second)))
    return needs


def _mark(
    marks: list[int], effect: Effect, wiped: list[int], erased: list[tuple[int, Touch]], set_: list[Latch]
) -> None:
    for number in wiped:
        marks[number] = 0
    for number, eraser in erased:
        marks[number] &= ~effect.touched(eraser)
    for latch in set_:
        if mask := effect.touched(latch.setter):
            if latch.after:
                mask &= marks[latch.after.number]
                if latch.takes_over:
                    marks[latch.after.number] ^= mask
            marks[latch.number] |= registers.whole_pairs(mask) if latch.marks_pairs else mask


def _need(model: Model, graph: Graph, place: Place, met: list[Latched], marks: list[int]) -> Need:
    effect, latch = graph[place], met[0].latch
    shared = marks[latch.number] & effect.touched(met[0].second)
    drains = {counter: 0 for hazard in met for counter in hazard.drains}
    cures = dict.fromkeys(_filled(model, hazard.cure, effect) for hazard in met if hazard.cure)

    def step(progress: int, earlier: Effect, _: Place) -> int | bool:
        if latch.setter in earlier.kind.touches and earlier.touched(latch.setter) & shared:
            return True
        return latch.until not in earlier.kind.sets and progress

    return Need(
        place[1], [*model.waiting(drains), *cures], shared, lambda: graph.search_back(place, 1, step), met[0]
    )


def _filled(model: Model, cure: str, effect: Effect) -> str:
    if "{src0}" not in cure:
        return cure
    register = model.gpu.decode(effect.data)["src0"].register
    return cure.replace("{src0}", register.name if register and register.file == "v" else "v0")
