"""Arithmetic on 64-bit integers, and comparisons."""

from __future__ import annotations

import operator
from collections.abc import Callable

from wavesmith.integers import wrapped
from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.expressions import Binary, Operation, Operator, Unary
from wavesmith.tablegen.evaluation.operators.registry import folds
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import Type
from wavesmith.tablegen.values import RESTLESS, TRUTH, Def, String, Value, integers


class ShortCircuit(Operation):
    """`!and` and `!or`, which do not look at the right operand if the left one decides."""

    __slots__ = ("_decisive",)

    def __init__(self, operator: Operator, type: Type, operands: tuple[Value, ...]) -> None:
        super().__init__(operator, type, operands)
        self._decisive = 0 if operator.name == "and" else -1
        if operands[0].number == self._decisive:
            self.free |= RESTLESS

    def resolve(self, bindings: Bindings) -> Value:
        mask, memo = bindings.mask, bindings.memo
        left, right = self.operands
        if left.free & mask:
            left = memo.get(left) or left.resolve(bindings)
        if left.number == self._decisive:
            right = left
        elif right.free & mask:
            right = memo.get(right) or right.resolve(bindings)
        operator, type = self.operator, self.type
        result = operator.fold(bindings, type, left, right) or operator.pending(type, (left, right))
        memo[self] = result
        return result


def _arithmetic(name: str, compute: Callable[[int, int], int], node: type[Operation] = Binary) -> None:
    @folds(name, node)
    def fold(_: Bindings, type: Type, left: Value, right: Value) -> Value | None:
        if left.number is None or right.number is None:
            return None
        result = compute(left.number, right.number)
        return integers.get(result) or integers[wrapped(result)]


def _divide(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise Problem("division by zero")
    if (dividend, divisor) == (-(1 << 63), -1):
        raise Problem("the smallest integer divided by -1 does not fit in 64 bits")
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def _shift_count(count: int) -> int:
    if not 0 <= count < 64:
        raise Problem(f"cannot shift by {count}; the count must be in 0...63")
    return count


_arithmetic("add", operator.add)
_arithmetic("sub", operator.sub)
_arithmetic("mul", operator.mul)
_arithmetic("div", _divide)
_arithmetic("and", operator.and_, ShortCircuit)
_arithmetic("or", operator.or_, ShortCircuit)
_arithmetic("xor", operator.xor)
_arithmetic("shl", lambda number, count: number << _shift_count(count))
_arithmetic("sra", lambda number, count: number >> _shift_count(count))
_arithmetic("srl", lambda number, count: number % (1 << 64) >> _shift_count(count))


@folds("not", Unary)
def _not(_: Bindings, type: Type, operand: Value) -> Value | None:
    return None if operand.number is None else integers[0 if operand.number else 1]


@folds("logtwo")
def _logtwo(_: Bindings, type: Type, operand: Value) -> Value | None:
    if operand.number is None:
        return None
    if operand.number <= 0:
        raise Problem(f"!logtwo needs a positive number, not {operand.number}")
    return integers[operand.number.bit_length() - 1]


def _comparison(name: str, holds: Callable[..., bool]) -> None:
    @folds(name, Binary)
    def fold(_: Bindings, type: Type, left: Value, right: Value) -> Value | None:
        if left.number is not None:
            return None if right.number is None else TRUTH[holds(left.number, right.number)]
        if isinstance(left, String):
            return TRUTH[holds(left.text, right.text)] if isinstance(right, String) else None
        if isinstance(left, Def) and isinstance(right, Def) and name in ("eq", "ne"):
            return TRUTH[holds(left, right)]
        return None


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    _comparison(_name, getattr(operator, _name))
