"""The bindings of a record's last step, in which its fields stand for their own values.

Thousands of records hold the same expression over fields that have the same values, as instructions do
with their flag words and predicate lists. Such a result is worked out once, and then recalled by the
values that it read.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING

from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.expressions import names_in
from wavesmith.tablegen.interning import Memo, memo_table, table
from wavesmith.tablegen.typesystem import Shape
from wavesmith.tablegen.values import (
    ANONYMOUS,
    CALL,
    LOCALS,
    LOOKUP,
    QUERY,
    RESTLESS,
    UNSET,
    Bits,
    Def,
    Unknowns,
    Value,
    free_of,
)

if TYPE_CHECKING:
    from wavesmith.tablegen.evaluation.world import World

_MASK = LOCALS | LOOKUP | ANONYMOUS | RESTLESS
_DEEPEST_LOOK_AHEAD = 4

_Inputs = tuple[Value, ...]

# What is remembered of an expression is its result, and of a vector's unknown bits their changes,
# to which the vectors that were changed so are added.
_Subject = Value | Unknowns
_results: Memo[tuple[_Subject, tuple[str, ...]], dict[_Inputs, Value | dict[Value, Value]]] = memo_table(
    lambda _: {}
)
_seen_once: dict[_Subject, None] = table()


class _Recipe:
    """Reads the fields that an expression needs from a record of one shape, and knows its results so far."""

    __slots__ = ("read", "results")

    def __init__(self, subject: _Subject, names: tuple[str, ...], shape: Shape) -> None:
        self.results = _results[subject, names]
        positions = [shape.index[name] for name in names]
        # A lone field is read twice, since `itemgetter` gives a tuple only for several.
        self.read: Callable[[list[Value]], _Inputs] = itemgetter(*positions * (1 if positions[1:] else 2))


_recipes: Memo[Shape, dict[_Subject, _Recipe]] = memo_table(lambda _: {})


class Completion(Bindings):
    """`renamed` gives the new name of an anonymous record whose first one was taken."""

    __slots__ = ("_arguments", "_fields", "_in_progress", "_met_cycle", "_recipes")
    record: Def

    def __init__(self, world: World, record: Def, renamed: dict[str, Value]) -> None:
        self.world = world
        self.mask = _MASK
        self.memo = {}
        self.record = record
        self.in_record = self.is_final = self.keeps_references = self.has_calls = True
        self._fields = renamed
        self._in_progress: list[str] = []
        self._met_cycle = False
        self._arguments: Bindings | None = None
        self._recipes = _recipes[record.shape]

    def for_arguments(self) -> Bindings:
        if self._arguments is None or self._met_cycle:
            self._arguments = super().for_arguments()
        return self._arguments

    def lookup(self, name: str) -> Value | None:
        if name in self._fields:
            return self._fields[name]
        position = self.record.shape.index.get(name)
        if position is None or (value := self.record.values[position]) is UNSET:
            return None
        if not value.free & _MASK:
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

    def field(self, value: Value) -> Value:
        subject = value.unknowns if type(value) is Bits else value
        recipe = self._recipes.get(subject) or self._new_recipe(subject, value)
        if recipe is None:
            return value.resolve(self)
        inputs = recipe.read(self.record.values)
        result = recipe.results.get(inputs)
        if result is None:
            finished = self._finished(recipe, inputs, _DEEPEST_LOOK_AHEAD)
            if finished is None:
                return value.resolve(self)
            result = recipe.results.get(finished)
            if result is None:
                unsettled = self.world.unsettled_answers
                result = value.unknowns.changes(self) if type(value) is Bits else value.resolve(self)
                if self.world.unsettled_answers == unsettled:
                    recipe.results[finished] = result
        if isinstance(result, Value):
            return result
        assert isinstance(value, Bits)
        return (result.get(value) or result.setdefault(value, value.changed(result))) if result else value

    def _new_recipe(self, subject: _Subject, value: Value) -> _Recipe | None:
        if value.free & (QUERY | ANONYMOUS):
            return None
        if subject not in _seen_once:
            _seen_once[subject] = None
            return None
        shape = self.record.shape
        names = tuple(sorted(filter(shape.index.__contains__, names_in[value])))
        return self._recipes.setdefault(subject, _Recipe(subject, names, shape)) if names else None

    def _finished(self, recipe: _Recipe, inputs: _Inputs, depth: int) -> _Inputs | None:
        """The inputs, with those of later fields resolved ahead of their turn if nobody could tell."""
        if not any(map(free_of, inputs)):
            return inputs
        finished = list(inputs)
        for index, value in enumerate(inputs):
            if value.free:
                if not depth or value.free & CALL:
                    return None
                subject = value.unknowns if type(value) is Bits else value
                inner = self._recipes.get(subject) or self._new_recipe(subject, value)
                if inner is None or self._finished(inner, inner.read(self.record.values), depth - 1) is None:
                    return None
                result = self.memo[value] = self.memo.get(value) or self.field(value)
                if result.free:
                    return None
                finished[index] = result
        return tuple(finished)
