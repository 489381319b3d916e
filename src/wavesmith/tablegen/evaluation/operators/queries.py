"""Questions about values, and about which records exist."""

from __future__ import annotations

from wavesmith.memo import Memo
from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.expressions import Operation, Operator
from wavesmith.tablegen.evaluation.operators.registry import folds
from wavesmith.tablegen.interning import memo_table
from wavesmith.tablegen.patterns import natural_order, posix_pattern
from wavesmith.tablegen.typesystem import ListType, RecordType, Type
from wavesmith.tablegen.values import (
    LOOKUP,
    QUERY,
    UNSET,
    Speller,
    String,
    Value,
    bit_of,
    integers,
    make_list,
)


class Query(Operation):
    """`!isa`, `!exists` and `!instances`. The first operand is a `TypeOperand`."""

    __slots__ = ()

    def __init__(self, operator: Operator, type: Type, operands: tuple[Value, ...]) -> None:
        super().__init__(operator, type, operands)
        if operator.name != "isa":
            self.free |= LOOKUP | QUERY

    def bit(self, index: int) -> Value:
        return bit_of[self, index]

    def resolve(self, bindings: Bindings) -> Value:
        operands = bindings.each(self.operands)
        if bindings.is_final:
            return self.operator.apply(bindings, self.type, *operands)
        return self._rebuilt(bindings, operands)


class TypeOperand(Value):
    __slots__ = ()

    def spelled(self, text: Speller) -> str:
        return self.type.name


type_operands: Memo[Type, TypeOperand] = memo_table(TypeOperand)


@folds("initialized")
def _initialized(_: Bindings, type: Type, operand: Value) -> Value | None:
    return None if operand.free else integers[0 if operand is UNSET else 1]


@folds("isa", Query, "!isa<{0}>({1})")
def _isa(_: Bindings, type: Type, wanted: Value, operand: Value) -> Value | None:
    if operand is UNSET:
        return None
    if operand.type.converts_to(wanted.type):
        return integers[1]
    may_turn_out_to_be = isinstance(wanted.type, RecordType) and operand.free
    return None if may_turn_out_to_be else integers[0]


@folds("exists", Query, "!exists<{0}>({1})")
def _exists(bindings: Bindings, type: Type, wanted: Value, name: Value) -> Value | None:
    if not isinstance(name, String):
        return None
    record = bindings.find_record(name.text)
    if record is None and not bindings.is_final:
        return None
    return integers[1 if record and record.type.is_a(wanted.type) else 0]


@folds("instances", Query, "!instances<{0}>({1})")
def _instances(bindings: Bindings, type: ListType, wanted: Value, pattern: Value) -> Value | None:
    bindings.world.unsettled_answers += 1
    if not isinstance(pattern, String) or (bindings.in_record and not bindings.is_final):
        return None
    matches = posix_pattern(pattern.text).search
    found = [each for each in bindings.world.instances(wanted.type) if matches(each.name)]
    return make_list(tuple(sorted(found, key=lambda each: natural_order(each.name))), type)
