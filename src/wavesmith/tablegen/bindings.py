"""What variables stand for while values are resolved.

Each kind of bindings has a `mask` of the `free` bits that it can affect, and a `memo` of what it has
resolved, so a part that many fields share is worked out once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.tablegen.expressions import Failure
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.values import (
    ANONYMOUS,
    CALL,
    LOCALS,
    LOOKUP,
    RESTLESS,
    UNSET,
    Def,
    Value,
    flag_of,
)

if TYPE_CHECKING:
    from wavesmith.tablegen.world import World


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

    def one(self, value: Value) -> Value:
        return (self.memo.get(value) or value.resolve(self)) if value.free & self.mask else value

    def each(self, values: tuple[Value, ...]) -> tuple[Value, ...]:
        mask, known = self.mask, self.memo.get
        return tuple([(known(each) or each.resolve(self)) if each.free & mask else each for each in values])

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
            self.world.unsettled_lookups += 1
            if self.is_final and self.record and self.record.name == name:
                return self.record
        return found

    def hiding(self, names: tuple[str, ...]) -> Bindings:
        """These bindings inside an operator that has its own variables."""
        return _View(self, names, self.is_final)

    def for_arguments(self) -> Bindings:
        """These bindings for the arguments of a class, which are never final."""
        return _View(self, (), False) if self.is_final else self

    def made_final(self) -> Bindings:
        """These bindings for a value that is needed now, although it belongs to no record."""
        view = _View(self, (), True)
        view.mask |= LOOKUP | ANONYMOUS
        return view

    def iterating(self, values: dict[str, Value]) -> Substitution:
        """Bindings of an operator's own variables, and no others."""
        inner = substitution(self.world, values, self.in_record)
        inner.record = self.record
        return inner


class _View(Bindings):
    __slots__ = ("_hidden", "_outer")

    def __init__(self, outer: Bindings, hidden: tuple[str, ...], is_final: bool) -> None:
        super().__init__(outer.world, outer.mask, outer.in_record)
        self.record, self.has_calls, self.is_final = outer.record, outer.has_calls, is_final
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
            self.has_calls = any(value.free & CALL for value in waiting.values())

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


def substitution(world: World, given: dict[str, Value], in_record: bool = True) -> Substitution:
    """Bindings whose values may mention one another."""
    mask = RESTLESS
    for name in given:
        mask |= flag_of[name]
    waiting = {name: value for name, value in given.items() if value.free & mask} if len(given) > 1 else {}
    values = {name: value for name, value in given.items() if name not in waiting} if waiting else given
    result = Substitution(world, mask, values, waiting)
    result.in_record = in_record
    return result


class Completion(Bindings):
    """The last step of a record, in which its fields stand for their own values."""

    __slots__ = ("_fields", "_in_progress", "_met_cycle")
    record: Def

    MASK = LOCALS | LOOKUP | ANONYMOUS | RESTLESS

    def __init__(self, world: World, record: Def, renamed: dict[str, Value | None]) -> None:
        self.world = world
        self.mask = self.MASK
        self.memo = {}
        self.record = record
        self.in_record = self.is_final = self.keeps_references = self.has_calls = True
        self._fields = renamed
        self._in_progress: list[str] = []
        self._met_cycle = False

    def lookup(self, name: str) -> Value | None:
        if name in self._fields:
            return self._fields[name]
        position = self.record.shape.index.get(name)
        if position is None or (value := self.record.values[position]) is UNSET:
            return None
        if not value.free & self.mask:
            return value
        if name in self._in_progress:
            self._met_cycle = True
            return None
        self._in_progress.append(name)
        try:
            value = self._fields[name] = self.one(value)
        finally:
            self._in_progress.pop()
        if self._met_cycle:
            # What was resolved inside the cycle holds only there.
            self.memo.clear()
        return value
