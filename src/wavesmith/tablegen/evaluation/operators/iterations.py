"""`!foreach`, `!filter` and `!foldl`: the operators that have variables of their own."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

from wavesmith.tablegen import limits
from wavesmith.tablegen.evaluation.bindings import Bindings, substitution
from wavesmith.tablegen.evaluation.expressions import Operation, Operator, names_in, names_in_all
from wavesmith.tablegen.evaluation.operators.registry import folds
from wavesmith.tablegen.interning import memo_table, table
from wavesmith.tablegen.typesystem import STRING, ListType, Type
from wavesmith.tablegen.values import (
    LOCALS,
    RESTLESS,
    SYMBOLIC,
    Dag,
    List,
    Speller,
    Value,
    Variable,
    bit_of,
    combined,
    flag_of,
    make_dag,
    make_list,
    number_of,
)


class Iteration(Operation):
    """Its operands are its `BoundNames`, its inputs, and last a body."""

    __slots__ = ("_body_free", "names")

    def __init__(self, operator: Operator, type: Type, operands: tuple[Value, ...]) -> None:
        super().__init__(operator, type, operands)
        bound, *inputs, body = operands
        assert isinstance(bound, BoundNames)
        self.names = bound.names
        self._body_free = body.free & ~LOCALS
        for name in names_in[body].difference(self.names):
            self._body_free |= flag_of[name]
        self.free = SYMBOLIC | self._body_free | combined(inputs)

    def free_names(self) -> frozenset[str]:
        return names_in[self.operands[-1]].difference(self.names) | names_in_all(self.operands[:-1])

    def bit(self, index: int) -> Value:
        return bit_of[self, index]

    def resolve(self, bindings: Bindings) -> Value:
        inputs, body = bindings.each(self.operands[:-1]), self.operands[-1]
        if self._body_free & bindings.mask:
            # Each scope has its own memo, so what nested bodies share is resolved again and again.
            scope, effort = bindings.hiding(self.names), bindings.world.effort
            with effort:
                body = body.resolve(scope)
                effort.take(limits.STEPS_FOR_A_SCOPE + len(scope.memo))
        return self._rebuilt(bindings, (*inputs, body))


class BoundNames(Value):
    """The variables of an `Iteration`."""

    __slots__ = ("mask", "names", "variables")

    def __init__(self, variables: tuple[Variable, ...]) -> None:
        super().__init__(STRING)
        self.variables = variables
        self.names = tuple([variable.name for variable in variables])
        self.mask = combined(variables) & LOCALS | RESTLESS

    def spelled(self, text: Speller) -> str:
        return ", ".join(self.names)


bound_names = memo_table(BoundNames)


class _Turn(Bindings):
    """The variables of one iteration. Each turn gives it a new memo, which holds their values."""

    __slots__ = ("_bound",)

    def __init__(self, outer: Bindings, bound: BoundNames) -> None:
        self.world, self.mask = outer.world, bound.mask
        self.record, self.in_record = outer.record, outer.in_record
        self.is_final = self.keeps_references = self.has_calls = False
        self._bound = bound

    def lookup(self, name: str) -> Value | None:
        bound = self._bound
        return self.memo[bound.variables[bound.names.index(name)]] if name in bound.names else None


_results: dict[tuple[BoundNames, Value], dict[Value, Value]] = table()


def _mapped(
    outer: Bindings, bound: BoundNames, body: Value, items: Sequence[Value], *, wants_numbers: bool = False
) -> list[Value]:
    """The body for each item. With `wants_numbers`, the list ends before the first result that is none."""
    known = _results.setdefault((bound, body), {})
    world, (variable,), turn = outer.world, bound.variables, None
    results = []
    with world.effort:
        world.effort.take(len(items))
        for item in items:
            result = known.get(item)
            if result is None:
                turn = turn or _Turn(outer, bound)
                turn.memo, unsettled = {variable: item}, world.unsettled_answers
                result = body.resolve(turn) if body.free & turn.mask else body
                world.effort.take(len(turn.memo))
                if world.unsettled_answers == unsettled:
                    known[item] = result
            if wants_numbers and result.number is None:
                break
            results.append(result)
    return results


def _mapped_dag(bindings: Bindings, bound: BoundNames, body: Value, dag: Dag) -> Dag:
    (operator,) = _mapped(bindings, bound, body, [dag.operator])
    args: list[Value] = []
    for arg in dag.args:
        if isinstance(arg, Dag):
            args.append(_mapped_dag(bindings, bound, body, arg))
        else:
            args += _mapped(bindings, bound, body, [arg])
    return make_dag(operator, dag.name, tuple(args), dag.names)


@folds("foreach", Iteration)
def _foreach(bindings: Bindings, type: Type, bound: BoundNames, items: Value, body: Value) -> Value | None:
    if isinstance(items, List) and isinstance(type, ListType):
        return make_list(tuple(_mapped(bindings, bound, body, items.items)), type)
    return _mapped_dag(bindings, bound, body, items) if isinstance(items, Dag) else None


@folds("filter", Iteration)
def _filter(bindings: Bindings, type: ListType, bound: BoundNames, items: Value, test: Value) -> Value | None:
    if not isinstance(items, List):
        return None
    verdicts = _mapped(bindings, bound, test, items.items, wants_numbers=True)
    if len(verdicts) < len(items.items):
        return None
    return make_list(tuple(compress(items.items, map(number_of, verdicts))), type)


@folds("foldl", Iteration, "!foldl({1}, {2}, {0}, {3})")
def _foldl(
    bindings: Bindings, type: Type, bound: BoundNames, total: Value, items: Value, step: Value
) -> Value | None:
    if not isinstance(items, List):
        return None
    world, (so_far, variable), usual = bindings.world, bound.variables, _Turn(bindings, bound)
    with world.effort:
        for item in items.items:
            turn: Bindings = usual
            turn.memo = {so_far: total, variable: item}
            if (total.free | item.free) & turn.mask:
                # The two values may mention each other's names.
                turn = substitution(world, {so_far.name: total, variable.name: item})
                turn.record, turn.in_record = usual.record, usual.in_record
            total = step.resolve(turn) if step.free & turn.mask else step
            world.effort.take(len(turn.memo))
    return total
