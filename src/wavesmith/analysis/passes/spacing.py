"""Finds the pairs of instructions that are too close together.

An instruction that can be the first of a pair stays in a short list until the longest distance that it may
ask for has passed. Hazards are bits, so two instructions are looked at closely only if one hazard names
both and they have a register in common.
"""

from __future__ import annotations

import functools
from collections import Counter

from wavesmith.analysis.flow.graph import Need
from wavesmith.analysis.model.registers import positions
from wavesmith.analysis.passes.conditions import Meeting, condition_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.analysis.flow.graph import Graph, Place
    from wavesmith.analysis.model.effects import Kind
    from wavesmith.analysis.model.machine import Model
    from wavesmith.analysis.model.rules import Spacing, Touch

    # When it can be forgotten, its hazards, the registers that they may be about, when it ended, its place.
    Recent = tuple[int, int, int, int, Place]
    # For each place and hazards, the shortest distance since.
    Ages = dict[tuple[Place, int], int]
    # Registers that count if they are read, if they are written, and in any case.
    Reach = tuple[int, int, int]
    Plan = tuple[int, int, int, Reach, int, Reach, int]

# A function that breaks a precaution more often than this does so on purpose.
_MOST_STRAY_LAPSES = 3


@functools.cache
def clocks(model: Model) -> list[Clock]:
    """One for each unit of distance. Wait states come last, since the other cures add to them."""
    units = sorted({each.unit for each in model.rules.spacings}, key=lambda unit: unit == "wait state")
    return [Clock(model, [each for each in model.rules.spacings if each.unit == unit]) for unit in units]


def _reach(touches: list[Touch]) -> Reach:
    read = written = always = 0
    for touch in touches:
        read |= touch.read
        written |= touch.written
        always |= touch.files if touch.is_unconditional else 0
    return read, written, always


class Clock:
    """The hazards whose distances are counted in one unit."""

    def __init__(self, model: Model, hazards: list[Spacing]) -> None:
        self._model = model
        self._hazards = hazards
        self._counting = hazards[0].counting
        self._conditions = {each: condition_named(each.condition) for each in hazards if each.condition}
        self._waivable = {
            each: 1 << number
            for number, each in enumerate(hazards)
            if each.is_precaution and not model.is_strict
        }
        self._roles = functools.cache(self._find_roles)
        self._plan = functools.cache(self._make_plan)
        self._members = functools.cache(self._longest_first)

    def _find_roles(self, kind: Kind) -> tuple[int, int, int]:
        """The hazards that the kind may be the first of, the second of, and the end of."""
        firsts = seconds = ends = 0
        for number, hazard in enumerate(self._hazards):
            firsts |= (hazard.first in kind.touches) << number
            seconds |= (hazard.second in kind.touches) << number
            ends |= (hazard.ended_by in kind.sets or kind.is_call) << number
        return firsts, seconds, ends

    def _longest_first(self, hazards: int) -> list[Spacing]:
        return sorted(
            (self._hazards[number] for number in positions(hazards)), key=lambda each: -each.distance
        )

    def _make_plan(self, kind: Kind, firsts: int, seconds: int) -> Plan:
        opened = self._members(firsts)
        return (
            kind.states if self._counting in kind.sets else 0,
            self._roles(kind)[2],
            seconds,
            _reach([each.second for each in self._members(seconds)]),
            firsts,
            _reach([each.first for each in opened]),
            opened[0].distance if opened else 0,
        )

    def _plans(self, graph: Graph, waived: int) -> dict[Kind, Plan]:
        """Only for the hazards that have both of their instructions in the function."""
        roles = {kind: self._roles(kind) for kind in graph.kinds}
        begun = met = 0
        for firsts, seconds, _ in roles.values():
            begun |= firsts
            met |= seconds
        begun, met = begun & ~waived, met & ~waived
        if not begun & met:
            return {}
        return {
            kind: self._plan(kind, firsts & met, seconds & begun)
            for kind, (firsts, seconds, _) in roles.items()
        }

    def __call__(self, model: Model, graph: Graph) -> dict[int, list[Need]]:
        """A cure can hide a need that follows it, so waiving a precaution takes another look at the whole."""
        waived = 0
        while True:
            needs = self._follow(model, graph, self._plans(graph, waived))
            lapses = Counter(need.rule for some in needs.values() for need in some)
            habits = sum(bit for each, bit in self._waivable.items() if lapses[each] > _MOST_STRAY_LAPSES)
            if not habits:
                return needs
            waived |= habits

    def _follow(self, model: Model, graph: Graph, plans: dict[Kind, Plan]) -> dict[int, list[Need]]:
        needs: dict[int, list[Need]] = {}

        def resume(place: Place, hazards: int, age: int) -> Recent:
            effect = graph[place]
            *_, (read, written, always), span = plans[effect.kind]
            return span - age, hazards, effect.reads & read | effect.writes & written | always, -age, place

        def run(block: int, state: Ages) -> Ages:
            recent = [resume(place, hazards, age) for (place, hazards), age in state.items()]
            found: list[Need] = []
            now = 0
            for index, effect in enumerate(graph.blocks[block]):
                advance, ends, seconds, sensitive, firsts, exposed, span = plans[effect.kind]
                if recent:
                    if ends:
                        recent = _without(recent, ends)
                    elif recent[0][0] <= now:
                        recent = [each for each in recent if each[0] > now]
                    if seconds and recent:
                        used = effect.reads & sensitive[0] | effect.writes & sensitive[1] | sensitive[2]
                        near = [
                            each for each in recent if each[1] & seconds and each[2] & used and each[0] > now
                        ]
                        while near and (need := self._worst(graph, near, seconds, (block, index), now)):
                            found.append(need)
                            for cure in map(model.effect_of, need.cure):
                                elapsed, ended, *_ = self._plan(cure.kind, 0, 0)
                                now += elapsed
                                recent, near = _without(recent, ended), _without(near, ended)
                now += advance
                if firsts and (mask := effect.reads & exposed[0] | effect.writes & exposed[1] | exposed[2]):
                    recent.append((now + span, firsts, mask, now, (block, index)))
            needs[block] = found
            ages: Ages = {}
            for until, hazards, _, then, place in recent:
                if until > now:
                    ages[place, hazards] = min(now - then, ages.get((place, hazards), now - then))
            return ages

        if plans:
            start: Ages = {}
            graph.solve(start, run, _merge)
        return needs

    def _worst(self, graph: Graph, near: list[Recent], seconds: int, place: Place, now: int) -> Need | None:
        second = graph[place]
        worst: tuple[Spacing, Place, int, int] | None = None
        shortfall = 0
        for _, hazards, _, then, earlier in near:
            first, gap = graph[earlier], now - then
            for hazard in self._members(hazards & seconds):
                if hazard.distance - gap <= shortfall:
                    break
                ours, theirs = first.touched(hazard.first), second.touched(hazard.second)
                if ours & theirs and (
                    not hazard.condition
                    or self._conditions[hazard](
                        Meeting(self._model, graph, earlier, place, ours, theirs, gap)
                    )
                ):
                    worst, shortfall = (hazard, earlier, ours & theirs, gap), hazard.distance - gap
        if worst is None:
            return None
        hazard, cause, shared, gap = worst
        return Need(place[1], self._cure(hazard, shortfall), shared, lambda: cause, hazard, gap=gap)

    def _cure(self, hazard: Spacing, shortfall: int) -> list[str]:
        if hazard.drains:
            return self._model.waiting(hazard.drains)
        return [hazard.cure] * shortfall if hazard.cure else self._model.pausing(shortfall)


def _without(recent: list[Recent], ended: int) -> list[Recent]:
    return [
        (until, left, mask, then, place)
        for until, hazards, mask, then, place in recent
        if (left := hazards & ~ended)
    ]


def _merge(first: Ages, second: Ages) -> Ages:
    return first | {key: age for key, age in second.items() if age < first.get(key, age + 1)}
