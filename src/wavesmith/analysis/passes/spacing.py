"""Finds the pairs of instructions that are too close together.

An instruction that can be the first of a pair is remembered until the longest distance that it may ask for
has passed. Hazards are bits, so two instructions are looked at closely only if one hazard names both and
they have a register in common.
"""

from __future__ import annotations

import functools
from collections import Counter
from operator import itemgetter

from wavesmith.analysis.model.registers import positions
from wavesmith.analysis.passes.conditions import PAIR_CONDITIONS, Meeting, condition_named
from wavesmith.analysis.passes.needs import Need

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.analysis.flow.graph import Graph, Place
    from wavesmith.analysis.model.effects import Effect, Kind
    from wavesmith.analysis.model.machine import Model
    from wavesmith.analysis.model.rules import Spacing, Touch

    # When it can be forgotten, its hazards, the registers that they may be about, when it ended, its place.
    Entry = tuple[int, int, int, int, Place]
    # By the hazards that they began with. So in each list, the oldest is also the first to be forgotten.
    Recent = dict[int, list[Entry]]
    # For each place and hazards, the shortest distance since.
    Ages = dict[tuple[Place, int], int]
    # Registers that count if they are read, if they are written, and in any case.
    Reach = tuple[int, int, int]
    # Of a kind: how far it moves the clock, the hazards that it ends, those that it is the second of with
    # their registers, those that it is the first of with theirs, and the longest distance of these.
    Plan = tuple[int, int, int, Reach, int, Reach, int]

# A function that breaks a precaution more often than this does so on purpose.
_MOST_STRAY_LAPSES = 3
_MOST_PAIRS = 1 << 13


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
        self._conditions = {
            each: condition_named(each.condition)
            for each in hazards
            if each.condition and each.condition not in PAIR_CONDITIONS
        }
        self._waivable = {
            each: 1 << number
            for number, each in enumerate(hazards)
            if each.is_precaution and not model.is_strict
        }
        self._roles = functools.cache(self._find_roles)
        self._plan = functools.cache(self._make_plan)
        self._clashes = functools.lru_cache(_MOST_PAIRS)(self._find_clashes)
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

    def _make_plan(self, kind: Kind, firsts: int, seconds: int, ends: int) -> Plan:
        opened = self._members(firsts)
        return (
            kind.states if self._counting in kind.sets else 0,
            ends,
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
        if not (live := begun & met & ~waived):
            return {}
        return {
            kind: self._plan(kind, firsts & live, seconds & live, ends & live)
            for kind, (firsts, seconds, ends) in roles.items()
        }

    def __call__(self, model: Model, graph: Graph) -> dict[int, list[Need]]:
        """A cure can hide a need that follows it, so waiving a precaution takes another look at the whole."""
        waived = 0
        while True:
            needs = self._follow(graph, self._plans(graph, waived))
            lapses = Counter(need.rule for some in needs.values() for need in some)
            habits = sum(bit for each, bit in self._waivable.items() if lapses[each] > _MOST_STRAY_LAPSES)
            if not habits:
                return needs
            waived |= habits

    def _follow(self, graph: Graph, plans: dict[Kind, Plan]) -> dict[int, list[Need]]:
        if not plans:
            return {}
        needs: dict[int, list[Need]] = {}
        ends: dict[int, Ages] = {}
        # If every instruction moves the clock, what came before a block matters only to so many of its first.
        head = max(plan[-1] for plan in plans.values()) if all(plan[0] for plan in plans.values()) else None

        def run(block: int, ages: Ages) -> Ages:
            is_as_before = (
                head is not None
                and block in needs
                and len(graph.blocks[block]) > 2 * head
                and all(need.index >= head for need in needs[block])
                and not self._scan(graph, plans, block, ages, head)[0]
            )
            if not is_as_before:
                needs[block], ends[block] = self._scan(graph, plans, block, ages, None)
            return ends[block]

        start: Ages = {}
        graph.solve(start, run, _merge)
        return needs

    def _scan(
        self, graph: Graph, plans: dict[Kind, Plan], block: int, ages: Ages, count: int | None
    ) -> tuple[list[Need], Ages]:
        """Goes through the block, or its first `count` instructions."""
        recent, now = _resumed(graph, plans, ages) if ages else {}, 0
        found = []
        for index, effect in enumerate(graph.blocks[block][:count]):
            advance, ends, seconds, sensitive, firsts, exposed, span = plans[effect.kind]
            if ends:
                _end(recent, ends, now)
            if seconds and recent:
                used = effect.reads & sensitive[0] | effect.writes & sensitive[1] | sensitive[2]
                while used and (near := _near(recent, seconds, used, now)):
                    if not (need := self._worst(graph, near, seconds, (block, index), now)):
                        break
                    found.append(need)
                    now = self._after_cure(need, recent, now)
            now += advance
            if firsts and (mask := effect.reads & exposed[0] | effect.writes & exposed[1] | exposed[2]):
                recent.setdefault(firsts, []).append((now + span, firsts, mask, now, (block, index)))
        return found, _ages(recent, now)

    def _after_cure(self, need: Need, recent: Recent, now: int) -> int:
        for cure in map(self._model.effect_of, need.cure):
            now += cure.kind.states if self._counting in cure.kind.sets else 0
            _end(recent, self._roles(cure.kind)[2], now)
        return now

    def _worst(self, graph: Graph, near: list[Entry], seconds: int, place: Place, now: int) -> Need | None:
        blocks, second = graph.blocks, graph[place]
        worst: tuple[Spacing, Place, int, int] | None = None
        shortfall = 0
        for _, hazards, _, then, earlier in sorted(near, key=itemgetter(3)) if near[1:] else near:
            first, gap = blocks[earlier[0]][earlier[1]], now - then
            for hazard, ours, theirs in self._clashes(first, second, hazards & seconds):
                if hazard.distance - gap <= shortfall:
                    break
                holds = self._conditions.get(hazard)
                if not holds or holds(Meeting(self._model, graph, earlier, place, ours, theirs, gap)):
                    worst, shortfall = (hazard, earlier, ours & theirs, gap), hazard.distance - gap
        if worst is None:
            return None
        hazard, cause, shared, gap = worst
        return Need(place[1], self._cure(hazard, shortfall), shared, lambda: cause, hazard, gap=gap)

    def _find_clashes(self, first: Effect, second: Effect, hazards: int) -> list[tuple[Spacing, int, int]]:
        """Those in which the two have a register in common, the longest first, with the registers of each."""
        clashes = []
        for hazard in self._members(hazards):
            ours, theirs = first.touched(hazard.first), second.touched(hazard.second)
            holds = PAIR_CONDITIONS.get(hazard.condition)
            if ours & theirs and (not holds or holds(first, second, ours, theirs)):
                clashes.append((hazard, ours, theirs))
        return clashes

    def _cure(self, hazard: Spacing, shortfall: int) -> list[str]:
        if hazard.drains:
            return self._model.waiting(hazard.drains)
        return [hazard.cure] * shortfall if hazard.cure else self._model.pausing(shortfall)


def _resumed(graph: Graph, plans: dict[Kind, Plan], ages: Ages) -> Recent:
    """At the start of a block, where the time is 0."""
    recent: Recent = {}
    for (place, hazards), age in sorted(ages.items(), key=lambda item: -item[1]):
        effect = graph[place]
        *_, firsts, (read, written, always), span = plans[effect.kind]
        mask = effect.reads & read | effect.writes & written | always
        recent.setdefault(firsts, []).append((span - age, hazards, mask, -age, place))
    return recent


def _ages(recent: Recent, now: int) -> Ages:
    """Where a place comes twice, round a loop, the later one counts."""
    return {
        (place, hazards): now - then
        for entries in recent.values()
        for until, hazards, _, then, place in entries
        if until > now
    }


def _near(recent: Recent, seconds: int, used: int, now: int) -> list[Entry]:
    near = []
    for firsts, entries in recent.items():
        if firsts & seconds and entries and entries[-1][0] > now:
            for entry in reversed(entries):
                if entry[0] <= now:
                    break
                if entry[2] & used and entry[1] & seconds:
                    near.append(entry)
    return near


def _end(recent: Recent, ended: int, now: int) -> None:
    for firsts, entries in recent.items():
        if entries and firsts & ended:
            entries[:] = [
                (until, left, mask, then, place)
                for until, hazards, mask, then, place in entries
                if until > now and (left := hazards & ~ended)
            ]


def _merge(first: Ages, second: Ages) -> Ages:
    return first | {key: age for key, age in second.items() if age < first.get(key, age + 1)}
