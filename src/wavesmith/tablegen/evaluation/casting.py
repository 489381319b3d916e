"""Conversions between types: `!cast`, and the casts that fields and template arguments imply."""

from __future__ import annotations

from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.expressions import Operation, Operator
from wavesmith.tablegen.interning import memo_table
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import STRING, BitsType, RecordType, Type
from wavesmith.tablegen.values import (
    LOOKUP,
    Bits,
    Def,
    String,
    Value,
    make_bits,
    strings,
)


class Cast(Operation):
    """A conversion, or the search for a record by its name."""

    __slots__ = ()

    def __init__(self, operator: Operator, type: Type, operands: tuple[Value, ...]) -> None:
        super().__init__(operator, type, operands)
        if operands[0].type is STRING:
            self.free |= LOOKUP

    def resolve(self, bindings: Bindings) -> Value:
        memo = bindings.memo
        operand = old = self.operands[0]
        if operand.free & bindings.mask:
            operand = memo.get(operand) or operand.resolve(bindings)
        if operand is old and not bindings.is_final:
            result: Value = self
        else:
            operator, type = self.operator, self.type
            result = operator.fold(bindings, type, operand) or operator.pending(type, (operand,))
            if bindings.world.lookups is not None and operand.type is STRING:
                bindings.world.lookups[self].add(result)
        memo[self] = result
        return result


def _fold_cast(bindings: Bindings, type: Type, operand: Value) -> Value | None:
    if type is STRING:
        if isinstance(operand, Def):
            return strings[operand.name]
        if operand.number is not None:
            return strings[str(operand.number)]
    elif isinstance(operand, String) and isinstance(type, RecordType):
        record = bindings.find_record(operand.text)
        if record is None:
            if bindings.is_final:
                raise Problem(f"there is no record named '{operand.text}'")
        elif not record.type.is_a(type):
            raise Problem(f"'{record}' is of type '{record.type}', not '{type}'")
        return record
    return operand.converted(type)


CAST = Operator("cast", _fold_cast, Cast, "!cast<{type}>({0})")


def cast(value: Value, type: Type) -> Value | None:
    """The value as one of the type, now or once it is known. None if it never could be."""
    if value.type in type.accepts:
        return value
    if value.type.is_a(type):
        type.accepts.add(value.type)
        return value
    if converted := value.converted(type):
        return converted
    return CAST.pending(type, (value,)) if value.type.converts_to(type) else None


def _fit(key: tuple[Value, Type]) -> Value | None:
    value, type = cast(*key), key[1]
    if value is None or isinstance(value, Bits) or not isinstance(type, BitsType):
        return value
    return make_bits(tuple(map(value.bit, range(type.width))))


# A value as a field of the type holds it: cast, and if the type is `bits`, taken apart into its bits.
fitted = memo_table(_fit)
