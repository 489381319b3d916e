"""Records that are still being built, and the templates that they are copied from.

A prototype is a shared `Shape` and a flat list of values. Copying one is a list copy, and resolving it
visits only the positions whose values are not finished, so a field that an instance leaves alone costs
it nothing more.
"""

from __future__ import annotations

from itertools import compress
from typing import TYPE_CHECKING

from wavesmith.tablegen.evaluation.bindings import Bindings, Substitution
from wavesmith.tablegen.evaluation.casting import cast, fitted
from wavesmith.tablegen.evaluation.expressions import Keys
from wavesmith.tablegen.interning import memo_table
from wavesmith.tablegen.problems import Problem, Trail
from wavesmith.tablegen.typesystem import NO_FIELDS, Class, Field, Shape, Type, bits_type, record_type
from wavesmith.tablegen.values import (
    CLASS_PARAMETER,
    LOCALS,
    RESTLESS,
    UNSET,
    Bits,
    Turns,
    Value,
    Variable,
    make_bits,
)

if TYPE_CHECKING:
    from wavesmith.tablegen.evaluation.world import World


class Check:
    """An `assert`, or with no condition a `dump`."""

    __slots__ = ("at", "condition", "message")

    def __init__(self, at: int, condition: Value | None, message: Value) -> None:
        self.at = at
        self.condition = condition
        self.message = message

    def resolved(self, bindings: Bindings) -> Check:
        return Check(self.at, self.condition and bindings.one(self.condition), bindings.one(self.message))


def mismatch(field: Field, value: Value, at: int | None = None) -> Problem:
    name, type, _ = field
    return Problem(f"'{name}' is of type '{type}', and cannot hold {value}, of type '{value.type}'", at)


def resolve_fields(shape: Shape, values: list[Value], positions: list[int], bindings: Bindings) -> list[int]:
    """Resolve `values` at these positions, in place, and return those that are still not finished."""
    mask, memo, types = bindings.mask, bindings.memo, shape.types
    recallable = LOCALS if bindings.is_final else 0
    unfinished = []
    for position in positions:
        value = values[position]
        free = value.free
        if free & mask:
            value = (
                memo.get(value) or (free & recallable and bindings.recalled(value)) or value.resolve(bindings)
            )
            if value.type not in types[position].accepts and value is not UNSET:
                fit = fitted[value, types[position]]
                if fit is None:
                    raise mismatch(shape.fields[position], value)
                value = fit
            values[position] = value
            free = value.free
        if free:
            unfinished.append(position)
    return unfinished


class _Merge:
    """How the fields of one more parent join those that a record has."""

    __slots__ = ("added", "positions", "replaced", "shape")

    def __init__(self, shapes: tuple[Shape, Shape]) -> None:
        own, parent = shapes
        self.added = [field[0] not in own.index for field in parent.fields]
        self.shape = Shape([*own.fields, *compress(parent.fields, self.added)]).shared()
        self.positions = [self.shape.index[field[0]] for field in parent.fields]
        self.replaced = [(self.positions[source], source) for source, new in enumerate(self.added) if not new]


_merges = memo_table(_Merge)


class Prototype:
    __slots__ = (
        "_newly_unfinished",
        "_owns_shape",
        "_unfinished",
        "checks",
        "is_anonymous",
        "name",
        "parents",
        "shape",
        "trail",
        "turns",
        "values",
    )

    def __init__(self, name: Value, trail: Trail, is_anonymous: bool = False) -> None:
        self.name = name
        self.trail = trail
        self.turns: Turns = ()
        self.is_anonymous = is_anonymous
        self.parents: tuple[Class, ...] = ()
        self.checks: tuple[Check, ...] = ()
        self.shape = NO_FIELDS
        self.values: list[Value] = []
        self._owns_shape = False
        self._unfinished: list[int] = []
        self._newly_unfinished: set[int] | None = None

    def unfinished(self) -> list[int]:
        """In order, the positions of all values that are not finished, and maybe of a few that now are."""
        if self._newly_unfinished:
            self._unfinished = sorted(self._newly_unfinished.union(self._unfinished))
            self._newly_unfinished = None
        return self._unfinished

    def shared_shape(self) -> Shape:
        if self._owns_shape:
            self.shape, self._owns_shape = self.shape.shared(), False
        return self.shape

    def declare(self, field: Field, at: int) -> None:
        """Add a field, unset. One that is there already is unset again, and keeps its type."""
        position = self.shape.index.get(field[0])
        if position is None:
            if not self._owns_shape:
                self.shape, self._owns_shape = Shape(self.shape.fields.copy()), True
            position = len(self.values)
            self.shape.append(field)
            self.values.append(UNSET)
        self._store(position, fitted[UNSET, field[1]] or UNSET, at)

    def position(self, name: str, at: int) -> int:
        position = self.shape.index.get(name)
        if position is None:
            raise Problem(f"there is no field '{name}' to set", at).note("in this record", self.trail[0])
        return position

    def assign(self, name: str, indices: list[int], value: Value, at: int) -> None:
        """Set a field, or those bits of it that `indices` lists, starting at the value's lowest."""
        position = self.position(name, at)
        if indices:
            value = _with_bits(name, self.values[position], indices, value, at)
        elif isinstance(value, Variable) and value.name == name:
            raise Problem(f"'{name}' cannot be set to itself", at)
        self._store(position, value, at)

    def _store(self, position: int, value: Value, at: int | None) -> None:
        fit = fitted[value, self.shape.types[position]]
        if fit is None:
            raise mismatch(self.shape.fields[position], value, at)
        self.values[position] = fit
        if fit.free:
            self._newly_unfinished = self._newly_unfinished or set()
            self._newly_unfinished.add(position)

    def inherit(self, template: Template, bindings: Substitution, at: int) -> None:
        if self.parents and record_type[self.parents].derives_from(template.cls):
            raise Problem(f"this record already derives from '{template.name}'", at)
        parent = template.body
        if self.values:
            positions = self._merge(parent, at)
        else:
            self.shape, self.values = parent.shared_shape(), parent.values.copy()
            positions = parent.unfinished()
        self._unfinished = resolve_fields(self.shape, self.values, positions, bindings)
        if parent.checks:
            self.checks += tuple([check.resolved(bindings) for check in parent.checks])
        self.parents += (template.cls,)

    def _merge(self, parent: Prototype, at: int) -> list[int]:
        """Take in the fields of a further parent, and return the positions that may be unfinished."""
        merge = _merges[self.shared_shape(), parent.shared_shape()]
        self.shape = merge.shape
        self.values += compress(parent.values, merge.added)
        for position, source in merge.replaced:
            self._store(position, parent.values[source], at)
        own, inherited = self.unfinished(), parent.unfinished()
        return sorted({*own, *map(merge.positions.__getitem__, inherited)}) if inherited else own

    def instance(self, bindings: Bindings, trail: Trail) -> Prototype:
        """A copy, resolved."""
        copy = Prototype(bindings.one(self.name), trail, self.is_anonymous)
        copy.parents, copy.shape, copy.values = self.parents, self.shared_shape(), self.values.copy()
        copy._unfinished = resolve_fields(copy.shape, copy.values, self.unfinished(), bindings)
        if self.checks:
            copy.checks = tuple([check.resolved(bindings) for check in self.checks])
        return copy


def _with_bits(name: str, old: Value, indices: list[int], value: Value, at: int) -> Bits:
    if not isinstance(old, Bits):
        raise Problem(f"'{name}' is not of a bits type, so its bits cannot be set", at)
    new = cast(value, bits_type[len(indices)])
    if new is None:
        raise Problem(f"{len(indices)} bits of '{name}' cannot hold {value}, of type '{value.type}'", at)
    if max(indices) >= len(old.bits):
        raise Problem(f"'{name}' has no bit {max(indices)}; it is of type '{old.type}'", at)
    if len(set(indices)) < len(indices):
        raise Problem(f"a bit of '{name}' is set more than once", at)
    bits = list(old.bits)
    for source, index in enumerate(indices):
        bits[index] = new.bit(source)
    return make_bits(tuple(bits))


class Parameter:
    """A template argument. `name` is its full name, such as `Class:size`."""

    __slots__ = ("at", "default", "is_field", "is_required", "name", "type")

    def __init__(self, name: str, type: Type, at: int, is_field: bool = False) -> None:
        self.name = name
        self.type = type
        self.at = at
        self.is_field = is_field
        self.default = fitted[UNSET, type] or UNSET
        self.is_required = True


class Signature:
    """The template arguments of a class or multiclass, by their short names."""

    __slots__ = ("_plans", "name", "ordered", "own_name", "parameters", "prefix")

    def __init__(self, name: str, separator: str) -> None:
        self.name = name
        self.prefix = name + separator
        self.own_name = self.prefix + "NAME"
        self.parameters: dict[str, Parameter] = {}
        self.ordered: list[Parameter] = []
        self._plans: dict[Keys, tuple[list[str], dict[str, Value], dict[str, Value]]] = {}

    def add(self, name: str, parameter: Parameter) -> None:
        self.parameters[name] = parameter
        self.ordered.append(parameter)
        self._plans.clear()

    def bind(
        self, world: World, keys: Keys, arguments: tuple[Value, ...], name: Value | None
    ) -> Substitution:
        names, constants, computed = self._plans.get(keys) or self._plan(keys)
        values, waiting = constants.copy(), computed.copy()
        for position, argument in enumerate(arguments):
            (waiting if argument.free & RESTLESS else values)[names[position]] = argument
        if name is not None:
            values[self.own_name] = name
        elif waiting and len(self.ordered) == 1:
            # As in `substitution`, a lone value is handed on as it is.
            values, waiting = waiting, values
        return Substitution(world, CLASS_PARAMETER, values, waiting)

    def given(self, keys: Keys, arguments: tuple[Value, ...], name: Value) -> dict[str, Value]:
        """The value of each argument, with the defaults not yet resolved."""
        names, constants, computed = self._plans.get(keys) or self._plan(keys)
        return {**constants, **computed, **dict(zip(names, arguments, strict=True)), self.own_name: name}

    def _plan(self, keys: Keys) -> tuple[list[str], dict[str, Value], dict[str, Value]]:
        """The names of the arguments given, and the defaults of the others: finished ones, and the rest."""
        names = [key if isinstance(key, str) else self.ordered[key].name for key in keys]
        given = set(names)
        defaults = {each.name: each.default for each in self.ordered if each.name not in given}
        constants = {name: value for name, value in defaults.items() if not value.free}
        computed = {name: value for name, value in defaults.items() if value.free}
        return self._plans.setdefault(keys, (names, constants, computed))


class Template(Signature):
    """A class: its arguments, its place in the hierarchy, and the prototype of its instances."""

    __slots__ = ("body", "cls", "type")

    def __init__(self, name: str, body: Prototype) -> None:
        super().__init__(name, ":")
        self.body = body
        self.cls = Class(name)
        self.type = record_type[self.cls,]
