"""Multiclasses and loops: lists of entries, and their expansion into records.

An entry is resolved once for each level that encloses it, as far as that level's bindings allow. What a
multiclass or a loop does not depend on is therefore done once, where it is defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from wavesmith.tablegen import limits
from wavesmith.tablegen.evaluation.bindings import Bindings, substitution
from wavesmith.tablegen.evaluation.operators.choices import Choice
from wavesmith.tablegen.evaluation.prototypes import Check, Prototype, Signature
from wavesmith.tablegen.evaluation.world import World
from wavesmith.tablegen.problems import Problem, Trail
from wavesmith.tablegen.values import QUERY, List, Turns, Value, combined, flag_of


class Loop:
    """A `foreach`. An arm of an `if` is one too, with no variable, over a list of one element or none."""

    __slots__ = ("at", "entries", "items", "variable")

    def __init__(self, at: int, variable: str | None, items: Value) -> None:
        self.at = at
        self.variable = variable
        self.items = items
        self.entries: list[Entry] = []


Entry = Prototype | Loop | Check


class Multiclass(Signature):
    """`size` is the count of records and iterations that it is known to expand to."""

    __slots__ = ("entries", "size")

    def __init__(self, name: str) -> None:
        super().__init__(name, "::")
        self.entries: list[Entry] = []
        self.size = 0

    def append(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.size += size_of(entry)
        if len(self.entries) > limits.MULTICLASS_ENTRIES:
            raise Problem(f"a multiclass may hold at most {limits.MULTICLASS_ENTRIES:,} records")


def prototypes_in(entries: list[Entry]) -> Iterator[Prototype]:
    for entry in entries:
        if isinstance(entry, Prototype):
            yield entry
        elif isinstance(entry, Loop):
            yield from prototypes_in(entry.entries)


def check_size(size: int, at: int | None = None) -> None:
    if size > limits.EXPANSION:
        raise Problem(f"this expands to more than {limits.EXPANSION:,} records or iterations", at)


def size_of(entry: Entry) -> int:
    if not isinstance(entry, Loop):
        return 1
    turns = len(entry.items.items) if isinstance(entry.items, List) else 1
    return 1 + turns * max(1, sum(map(size_of, entry.entries)))


class Expansion:
    """Expands entries into `emit`.

    With `is_final`, the list of every loop must be known. With `is_immediate`, `emit` defines each record
    at once, so the next one may find it by name.
    """

    def __init__(
        self, world: World, emit: Callable[[Entry], None], *, is_final: bool, is_immediate: bool = False
    ) -> None:
        self._world = world
        self._emit = emit
        self._is_final = is_final
        self._is_immediate = is_immediate
        self._count = 0
        self._turns_so_far: Turns = ()

    def expand(self, entries: list[Entry], given: dict[str, Value], site: Trail) -> None:
        """`site` is added to the trail of each record."""
        self._entries(entries, given, substitution(self._world, given), site)

    def _entries(
        self, entries: list[Entry], given: dict[str, Value], bindings: Bindings, site: Trail
    ) -> None:
        for entry in entries:
            if isinstance(entry, Prototype):
                trail = entry.trail + site
                try:
                    instance = entry.instance(bindings, trail)
                except Problem as problem:
                    raise problem.blame(trail) from None
                instance.turns = entry.turns + self._turns_so_far
                self._emit(instance)
            elif isinstance(entry, Loop):
                self._loop(entry, given, bindings, (~site[0],) if site and site[0] >= 0 else site)
            else:
                self._emit(entry.resolved(bindings.outside_records()))
            if self._is_immediate:
                bindings.memo.clear()

    def _loop(self, loop: Loop, given: dict[str, Value], bindings: Bindings, site: Trail) -> None:
        try:
            items = self._items(loop, bindings.outside_records() if loop.items.free & QUERY else bindings)
        except Problem as problem:
            raise problem.blame((loop.at, *site)) from None
        if not isinstance(items, List):
            waiting = Loop(loop.at, loop.variable, items)
            inner = Expansion(self._world, waiting.entries.append, is_final=False)
            inner._turns_so_far = self._turns_so_far
            inner._entries(loop.entries, given, bindings, site)
            self._emit(waiting)
        elif loop.variable is not None:
            self._turns(loop, loop.variable, items, given, site)
        elif items.items:
            self._entries(loop.entries, given, bindings, site)

    def _turns(self, loop: Loop, variable: str, items: List, given: dict[str, Value], site: Trail) -> None:
        """What the first turn works out without the loop's variable is handed to all the others."""
        flag, invariant, outer_turns = flag_of[variable], None, self._turns_so_far
        for item in items.items:
            inner = {**given, variable: item}
            bindings = substitution(self._world, inner)
            if invariant:
                bindings.memo = invariant.copy()
            self._turns_so_far = (*outer_turns, (loop.at, item))
            self._entries(loop.entries, inner, bindings, site)
            if invariant is None and len(items.items) > 1:
                is_captured = combined(given.values()) & flag
                kept = {} if is_captured else bindings.memo
                invariant = {old: new for old, new in kept.items() if not old.free & flag}
        self._turns_so_far = outer_turns

    def _items(self, loop: Loop, bindings: Bindings) -> Value:
        items = bindings.one(loop.items)
        if self._is_final and isinstance(items, Choice):
            # Only the test is final: the records in the arms may still be defined before they are needed.
            test, *arms = items.operands
            items = items.operator.apply(bindings, items.type, bindings.made_final().one(test), *arms)
        if not isinstance(items, List):
            if self._is_final:
                if loop.variable is None and isinstance(items, Choice):
                    raise Problem(f"the condition is not known: {items.operands[0]}")
                raise Problem(f"foreach needs a known list, not {items}")
            return items
        self._count += len(items.items) * max(1, len(loop.entries))
        check_size(self._count)
        return items
