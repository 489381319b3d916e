"""`!if` and `!cond`."""

from __future__ import annotations

from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.casting import CAST
from wavesmith.tablegen.evaluation.expressions import Failure, Operation
from wavesmith.tablegen.evaluation.operators.registry import OPERATORS, folds
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import Type
from wavesmith.tablegen.values import (
    CALL,
    Speller,
    Value,
    bit_of,
)


class Choice(Operation):
    """`!if`, which leaves the arm that is not taken alone."""

    __slots__ = ()

    def resolve(self, bindings: Bindings) -> Value:
        mask, memo = bindings.mask, bindings.memo
        test, then, otherwise = self.operands
        if test.free & mask:
            test = memo.get(test) or test.resolve(bindings)
        if test.number is None:
            result = self.operator.pending(self.type, (test, bindings.one(then), bindings.one(otherwise)))
        else:
            result = then if test.number else otherwise
            if result.free & mask:
                result = memo.get(result) or result.resolve(bindings)
        memo[self] = result
        return result


class Conditions(Operation):
    """`!cond`. Arms that are not taken still create their anonymous records, as they do in LLVM."""

    __slots__ = ()

    def spelled(self, text: Speller) -> str:
        pairs = zip(self.operands[::2], self.operands[1::2], strict=True)
        return f"!cond({', '.join([f'{text(test)}: {text(arm)}' for test, arm in pairs])})"

    def bit(self, index: int) -> Value:
        return bit_of[self, index]

    def resolve(self, bindings: Bindings) -> Value:
        mask, memo = bindings.mask, bindings.memo
        resolved: list[Value] = []
        is_undecided = False
        remaining = iter(self.operands)
        for test in remaining:
            arm = next(remaining)
            if test.free & mask:
                test = bindings.tentative(test) if is_undecided else memo.get(test) or test.resolve(bindings)
            if test.number is None:
                is_undecided = True
            elif test.number and not is_undecided:
                result = memo[self] = chosen(bindings.one(arm), self.type)
                if self.free & CALL or bindings.has_calls:
                    for unused in remaining:
                        bindings.tentative(unused)
                return result
            resolved += (test, arm if not arm.free & mask else bindings.tentative(arm))
        return self._rebuilt(bindings, tuple(resolved))


def chosen(arm: Value, type: Type) -> Value:
    """The result of a `!cond` that takes this arm."""
    if isinstance(arm, Failure):
        raise arm.problem
    return arm.converted(type) or CAST.pending(type, (arm,))


@folds("if", Choice)
def _if(_: Bindings, type: Type, test: Value, then: Value, otherwise: Value) -> Value | None:
    return None if test.number is None else then if test.number else otherwise


@folds("cond", Conditions)
def _cond(_: Bindings, type: Type, *operands: Value) -> Value | None:
    for test, arm in zip(operands[::2], operands[1::2], strict=True):
        if isinstance(test, Failure):
            raise test.problem
        if test.number is None:
            return None
        if test.number:
            return chosen(arm, type)
    raise Problem(f"no test is true in {OPERATORS['cond'].pending(type, operands)}")
