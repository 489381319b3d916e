"""Finds the registers that are used while an operation on them is still in flight.

For each kind of event there is a queue of the registers that those in flight hold, the newest last. An
entry with `n` newer ones that stay in order with it is over once the counter is down to `n`, whatever else
the counter counts: were it not, those `n` would be in flight too. Where paths meet, queues are laid side by
side from their newest ends.
"""

from __future__ import annotations

import functools
from itertools import zip_longest

from wavesmith.analysis.model import registers
from wavesmith.analysis.passes.needs import Need

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.analysis.flow.graph import Graph, Place
    from wavesmith.analysis.model.effects import Effect, Kind
    from wavesmith.analysis.model.machine import Model
    from wavesmith.analysis.model.rules import Event

    Queues = dict[Event, list[int]]
    Counts = dict[str, int]
    # The count to wait for, the event, and its registers that are wanted.
    Obstacle = tuple[int, Event, int]
    # The start and end of a range of a block, and what should stand there.
    Edit = tuple[int, int, list[str]]


@functools.cache
def _plan(model: Model, kind: Kind) -> tuple[list[Event], list[Event]] | None:
    """The events that the kind ends and those that it starts, or None if it has no part in any."""
    events = model.rules.events
    ended = events if kind.is_call else [each for each in events if each.ended_by in kind.sets]
    started = [each for each in events if each.who in kind.sets]
    return (ended, started) if ended or started or kind.waits else None


def find_waits(model: Model, graph: Graph) -> dict[int, list[Need]]:
    return _Search(model, graph).needs


def fewest_waits(model: Model, graph: Graph) -> dict[int, list[Edit]]:
    """For each block, in order: the ranges that hold only waits or nothing, and the waits that they need."""
    search = _Search(model, graph, weighs_written=True)
    edits = {}
    for block, needs in search.needs.items():
        written = [(index, index + 1, counts) for index, counts in search.useful[block].items()]
        needed = [(need.index, need.index, need.counts) for need in needs]
        runs: list[tuple[int, int, Counts]] = []
        for start, end, counts in sorted(written + needed, key=lambda each: each[:2]):
            if runs and runs[-1][1] == start:
                start, _, before = runs.pop()
                counts = before | {
                    name: min(count, before.get(name, count)) for name, count in counts.items()
                }
            runs.append((start, end, counts))
        edits[block] = [(start, end, model.waiting(counts)) for start, end, counts in runs]
    return edits


class _Search:
    """With `weighs_written`, `useful` has by block and index the counts of each wait that do something."""

    def __init__(self, model: Model, graph: Graph, weighs_written: bool = False) -> None:
        events = model.rules.events
        self.needs: dict[int, list[Need]] = {}
        self.useful: dict[int, dict[int, Counts]] = {}
        self._model = model
        self._graph = graph
        self._weighed = {event.counter for event in events if weighs_written}
        self._plans = {kind: _plan(model, kind) for kind in graph.kinds}
        self._causes: dict[tuple[Event, int], dict[tuple[int, int], Place]] = {}
        inherited = [event for event in events if event.is_left_by_callers and graph.is_called]
        graph.solve({event: [registers.SHARED_WITH_CALLERS] for event in inherited}, self._run, _merge)

    def _run(self, block: int, state: Queues) -> Queues:
        plans, weighed = self._plans, self._weighed
        queues = {event: list(queue) for event, queue in state.items()}
        unreadable, unwritable = _held(queues)
        self.needs[block], self.useful[block] = [], {}
        for index, effect in enumerate(self._graph.blocks[block]):
            kind = effect.kind
            plan = plans[kind]
            if plan and (kind.waits or plan[0]) and not kind.is_call:
                if kind.waits and kind.waits.keys() <= weighed and not effect.writes:
                    busy = {event.counter for event in queues}
                    self.useful[block][index] = {name: n for name, n in kind.waits.items() if name in busy}
                _wait(queues, kind.waits)
                for event in plan[0]:
                    queues.pop(event, None)
                unreadable, unwritable = _held(queues)
            if unwritable and (effect.reads & unreadable or effect.writes & unwritable):
                self._clear_way(queues, (block, index), effect)
                unreadable, unwritable = _held(queues)
            if plan:
                for event in plan[1]:
                    held = _holds(event, effect)
                    _start(queues, event, held)
                    unwritable |= held
                    if not event.held:
                        unreadable |= held
                if kind.is_call:  # a function waits for everything, and leaves nothing in flight
                    queues.clear()
                    unreadable = unwritable = 0
        return queues

    def _clear_way(self, queues: Queues, place: Place, effect: Effect) -> None:
        blocking, unasked = _blocking(queues, effect)
        if blocking:
            counts = _weakest_counts(blocking)
            age, event, shared = min(blocking, key=_gravity)
            cure, cause = self._model.waiting(counts), functools.partial(self._cause, place, event, shared)
            self.needs[place[0]].append(Need(place[1], cure, shared, cause, event, counts, age))
            _wait(queues, counts)
        _wait(queues, unasked)

    def _cause(self, place: Place, event: Event, shared: int) -> Place | None:
        """Going back, `room` is how many more of the event's stream may be in flight."""
        stream = {each.who for each in (event, *event.peers) if event.order}

        def step(room: int, effect: Effect, _: Place) -> int | bool:
            kind = effect.kind
            if event.who in kind.sets and _holds(event, effect) & shared:
                return True
            if room <= event.most and not stream.isdisjoint(kind.sets):
                room -= 1
            count = kind.waits.get(event.counter, room)
            room = min(room, count) if event.order or not count else room
            return room or False

        answers = self._causes.setdefault((event, shared), {})
        return self._graph.search_back(place, event.most + 1, step, answers)


def _holds(event: Event, effect: Effect) -> int:
    return effect.reads & event.held if event.held else effect.writes


def _held(queues: Queues) -> tuple[int, int]:
    """The registers that cannot be read, and those that cannot be written."""
    results = sources = 0
    for event, queue in queues.items():
        if event.held:
            for mask in queue:
                sources |= mask
        else:
            for mask in queue:
                results |= mask
    return results, results | sources


def _start(queues: Queues, event: Event, held: int) -> None:
    queue = queues.get(event)
    if queue is None:
        queues[event] = [held]
    elif event.order:
        _push(queue, held, event)
    else:
        queue[0] |= held
    for peer in event.peers:
        if peer in queues:
            _push(queues[peer], 0, peer)


def _push(queue: list[int], held: int, event: Event) -> None:
    queue.append(held)
    if len(queue) > event.most + (not event.stalls_when_full):
        oldest = queue.pop(0)
        if not event.stalls_when_full:
            queue[0] |= oldest


def _wait(queues: Queues, counts: Counts) -> None:
    for event in list(queues):
        if event.ends_before in counts and event in queues:
            _wait_through(queues, event, counts[event.ends_before])
        if event.counter in counts:
            _trim(queues, event, counts[event.counter])


def _wait_through(queues: Queues, event: Event, count: int) -> None:
    """A later counter leaves `count` of the event. It does not count peers, but older ones are over too."""
    ages = [age for age, mask in enumerate(reversed(queues[event])) if mask]
    if count < len(ages):
        for peer in event.peers:
            _trim(queues, peer, ages[count])
        _trim(queues, event, count and ages[count])


def _trim(queues: Queues, event: Event, count: int) -> None:
    if not count:
        queues.pop(event, None)
    elif event.order and event in queues:
        del queues[event][:-count]


def _blocking(queues: Queues, effect: Effect) -> tuple[list[Obstacle], Counts]:
    """What is in the way; then what the instruction waits for unasked, to overwrite an earlier's sources."""
    found = []
    unasked: Counts = {}
    for event, queue in queues.items():
        is_allowed = event.may_overwrite in effect.kind.sets
        used = effect.writes if event.held else effect.reads | (0 if is_allowed else effect.writes)
        for age, mask in enumerate(reversed(queue)):
            if mask & used:
                if event.held and is_allowed:
                    unasked[event.counter] = min(age, unasked.get(event.counter, age))
                else:
                    found.append((age, event, mask & used))
                break
    return found, unasked


def _weakest_counts(blocking: list[Obstacle]) -> Counts:
    counts: Counts = {}
    for age, event, _ in blocking:
        counts[event.counter] = min(age, counts.get(event.counter, event.most - 1))
    for _, event, _ in blocking:
        others = [each for _, each, _ in blocking if each.counter == event.counter]
        if all(counts.get(each.ends_before) == 0 for each in others):
            counts.pop(event.counter, None)
    return counts


def _gravity(obstacle: Obstacle) -> tuple[bool, bool, int]:
    """The least is the one to report: no full counter may cover it, it is a result, and it is the newest."""
    age, event, _ = obstacle
    return age == event.most, bool(event.held), age


def _merge(first: Queues, second: Queues) -> Queues:
    merged = dict(first)
    for event, queue in second.items():
        known = first.get(event)
        if known is None:
            merged[event] = _newest_only(queue[::-1])
        elif known != queue:
            pairs = zip_longest(reversed(known), reversed(queue), fillvalue=0)
            merged[event] = _newest_only([one | other for one, other in pairs])
    return merged


def _newest_only(newest_first: list[int]) -> list[int]:
    """A queue without what it says twice, which would otherwise grow on each turn of a loop."""
    seen = 0
    queue = []
    for mask in newest_first:
        queue.append(mask & ~seen)
        seen |= mask
    while len(queue) > 1 and not queue[-1]:
        queue.pop()
    return queue[::-1]
