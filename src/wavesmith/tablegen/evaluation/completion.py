"""The bindings of a record's last step, in which its fields stand for their own values.

Thousands of records hold the same expression over fields that have the same values, as instructions do
with their flag words and predicate lists. Such a result is worked out once, and then recalled by the
values that it read.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING

from wavesmith.memo import Memo
from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.expressions import names_in
from wavesmith.tablegen.interning import memo_table, table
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
    variables,
)

if TYPE_CHECKING:
    from wavesmith.tablegen.evaluation.world import World

_MASK = LOCALS | LOOKUP | ANONYMOUS | RESTLESS
_DEEPEST_LOOK_AHEAD = 4

_Inputs = tuple[Value, ...]

# What is remembered of an expression is its result, and of a vector's unknown bits their changes,
# to which the vectors that were changed so are added.
_Subject = Value | Unknowns
_Result = Value | dict[Value, Value]
_results: Memo[tuple[_Subject, tuple[str, ...]], dict[_Inputs, _Result]] = memo_table(lambda _: {})
_seen_once: dict[_Subject, None] = table()


class _Recipe:
    """Reads the fields that an expression needs from a record of one shape, and knows its results so far."""

    __slots__ = ("read", "results", "variables")

    def __init__(self, subject: _Subject, names: tuple[str, ...], shape: Shape) -> None:
        self.results = _results[subject, names]
        # A lone field is read twice, since `itemgetter` gives a tuple only for several.
        names *= 1 if names[1:] else 2
        self.read: Callable[[list[Value]], _Inputs] = itemgetter(*[shape.index[name] for name in names])
        self.variables = [variables[name, shape.types[shape.index[name]]] for name in names]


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

    def recalled(self, value: Value, depth: int = 0) -> Value | None:
        """None if the value has no recipe, or its inputs are not known. `depth` counts the looks ahead."""
        subject = value.unknowns if type(value) is Bits else value
        recipe = self._recipes.get(subject) or self._new_recipe(subject, value)
        if recipe is None:
            return None
        inputs = recipe.read(self.record.values)
        result = recipe.results.get(inputs)
        if result is None:
            finished = self._finished(inputs, depth)
            if finished is None:
                return None
            result = recipe.results.get(finished)
            if result is None:
                result = self._worked_out(value, recipe, finished)
        if isinstance(result, Value):
            return result
        assert isinstance(value, Bits)
        return (result.get(value) or result.setdefault(value, value.changed(result))) if result else value

    def _worked_out(self, value: Value, recipe: _Recipe, inputs: _Inputs) -> _Result:
        if UNSET not in inputs:  # a field that is unset stands for itself
            self.memo.update(zip(recipe.variables, inputs, strict=True))
        unsettled = self.world.unsettled_answers
        result = value.unknowns.changes(self) if type(value) is Bits else value.resolve(self)
        if self.world.unsettled_answers == unsettled:
            recipe.results[inputs] = result
        return result

    def _new_recipe(self, subject: _Subject, value: Value) -> _Recipe | None:
        if value.free & (QUERY | ANONYMOUS):
            return None
        if subject not in _seen_once:
            _seen_once[subject] = None
            return None
        shape = self.record.shape
        names = tuple(sorted(filter(shape.index.__contains__, names_in[value])))
        return self._recipes.setdefault(subject, _Recipe(subject, names, shape)) if names else None

    def _finished(self, inputs: _Inputs, depth: int) -> _Inputs | None:
        """The inputs, with those of later fields resolved ahead of their turn if nobody could tell."""
        memo, finished = self.memo, []
        for value in inputs:
            if value.free:
                result = memo.get(value)
                if result is None and depth < _DEEPEST_LOOK_AHEAD and not value.free & CALL:
                    result = self.recalled(value, depth + 1)
                if result is None or result.free:
                    return None
                memo[value] = result
                finished.append(result)
            else:
                finished.append(value)
        return tuple(finished)
