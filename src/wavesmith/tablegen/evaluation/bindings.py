"""What variables stand for while values are resolved.

Each kind of bindings has a `mask` of the `free` bits that it can affect, and a `memo` of what it has
resolved, so a part that many fields share is worked out once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.tablegen.evaluation.expressions import Failure
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.values import (
    ANONYMOUS,
    CALL,
    LOCALS,
    LOOKUP,
    RESTLESS,
    Def,
    Value,
    combined,
    flag_of,
)

if TYPE_CHECKING:
    from wavesmith.tablegen.evaluation.world import World


class Bindings:
    """Binds nothing. Expressions are first simplified under these, as they are read.

    `record` is the record being completed, if any. `is_final` says that names of records must now be
    found or fail, and `keeps_references` that a bit which refers to an unset one stays a reference.
    """

    __slots__ = ("has_calls", "in_record", "is_final", "keeps_references", "mask", "memo", "record", "world")

    def __init__(self, world: World, mask: int = 0, in_record: bool = True) -> None:
        self.world = world
        self.mask = mask | RESTLESS
        self.memo: dict[Value, Value] = {}
        self.in_record = in_record
        self.record: Def | None = None
        self.is_final = self.keeps_references = self.has_calls = False

    def lookup(self, name: str) -> Value | None:
        return None

    def recalled(self, value: Value) -> Value | None:
        """What the whole value of a field becomes, if there is a quicker way to that than resolving it."""
        return None

    def one(self, value: Value) -> Value:
        return (self.memo.get(value) or value.resolve(self)) if value.free & self.mask else value

    def each(self, values: tuple[Value, ...]) -> tuple[Value, ...]:
        mask, memo = self.mask, self.memo
        results = []
        for value in values:
            results.append((memo.get(value) or value.resolve(self)) if value.free & mask else value)
        return tuple(results)

    def tentative(self, value: Value) -> Value:
        """Resolve a value that may turn out not to be needed, keeping its fault for when it is."""
        world = self.world
        if world.is_tentative:
            # The outermost attempt takes the fault, or endless recursion would leave its records behind.
            return self.one(value)
        world.is_tentative = True
        try:
            return self.one(value)
        except Problem as problem:
            return Failure(value, problem)
        finally:
            world.is_tentative = False

    def find_record(self, name: str) -> Def | None:
        found = self.world.defs.get(name)
        if found is None:
            if self.is_final and self.record and self.record.name == name:
                return self.record
            self.world.unsettled_answers += 1
        return found

    def hiding(self, names: tuple[str, ...]) -> Bindings:
        """These bindings inside an operator that has its own variables."""
        return _View(self, names, self.is_final)

    def for_arguments(self) -> Bindings:
        """These bindings, if they are final, for the arguments of a class, which never are."""
        return _View(self, (), False)

    def outside_records(self) -> Bindings:
        """These bindings for a value that belongs to no record, where `!instances` does not wait."""
        view = _View(self, (), False)
        view.in_record = False
        return view

    def made_final(self) -> Bindings:
        """These bindings for a value that is needed now, although it belongs to no record."""
        view = _View(self, (), True)
        view.mask |= LOOKUP | ANONYMOUS
        return view


class _View(Bindings):
    __slots__ = ("_hidden", "_outer")

    def __init__(self, outer: Bindings, hidden: tuple[str, ...], is_final: bool) -> None:
        self.world, self.mask, self.memo = outer.world, outer.mask, {}
        self.record, self.in_record, self.has_calls = outer.record, outer.in_record, outer.has_calls
        self.is_final, self.keeps_references = is_final, False
        self._outer = outer
        self._hidden = hidden

    def lookup(self, name: str) -> Value | None:
        return None if name in self._hidden else self._outer.lookup(name)


class Substitution(Bindings):
    """Template arguments and loop variables. Those in `waiting` are resolved when first asked for."""

    __slots__ = ("values", "waiting")

    def __init__(self, world: World, mask: int, values: dict[str, Value], waiting: dict[str, Value]) -> None:
        self.world = world
        self.mask = mask | RESTLESS
        self.memo = {}
        self.in_record = True
        self.record = None
        self.is_final = self.keeps_references = self.has_calls = False
        self.values = values
        self.waiting = waiting
        if waiting:
            self.has_calls = bool(combined(waiting.values()) & CALL)

    def lookup(self, name: str) -> Value | None:
        value = self.values.get(name)
        if value is None and name in self.waiting:
            # A value that mentions its own name means an outer variable, which the memo must not learn.
            value, memo = self.waiting.pop(name), self.memo
            if value.free & self.mask & LOCALS:
                self.memo = {}
            try:
                value = self.values[name] = self.one(value)
            except Problem:
                self.waiting[name] = value
                raise
            finally:
                self.memo = memo
        return value


def substitution(world: World, given: dict[str, Value]) -> Substitution:
    """Bindings whose values may mention one another. Like LLVM, it hands a lone value on as it is."""
    mask = free = 0
    for name, value in given.items():
        mask |= flag_of[name]
        free |= value.free
    if not free & (mask | RESTLESS) or len(given) == 1:
        return Substitution(world, mask, given, {})
    waiting = {name: value for name, value in given.items() if value.free & (mask | RESTLESS)}
    return Substitution(world, mask, {name: given[name] for name in given if name not in waiting}, waiting)
