"""What each bang operator computes. `signatures` checks their operands' types.

A fold returns None while its operands are not known well enough, and the operator then waits.
"""

from __future__ import annotations

import operator
import string
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from wavesmith.tablegen import expressions
from wavesmith.tablegen.expressions import Binary, BoundNames, Iteration, Operation, Operator, Query
from wavesmith.tablegen.patterns import natural_order, posix_pattern
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.text_output import record_text
from wavesmith.tablegen.typesystem import INT, STRING, ListType, RecordType, Type
from wavesmith.tablegen.values import (
    TRUTH,
    UNSET,
    Dag,
    Def,
    Int,
    List,
    String,
    Value,
    Variable,
    check_length,
    code_strings,
    integers,
    make_dag,
    make_list,
    strings,
    variables,
    wrapped,
)

if TYPE_CHECKING:
    from wavesmith.tablegen.bindings import Bindings

_Fold = TypeVar("_Fold", bound=Callable[..., Value | None])

OPERATORS = {"cast": expressions.CAST}


def _folds(name: str, node: type[Operation] = Operation, form: str = "") -> Callable[[_Fold], _Fold]:
    def register(fold: _Fold) -> _Fold:
        OPERATORS[name] = Operator(name, fold, node, form)
        return fold

    return register


# Numbers


def _arithmetic(name: str, compute: Callable[[int, int], int], node: type[Operation] = Binary) -> None:
    @_folds(name, node)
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
_arithmetic("and", operator.and_, expressions.ShortCircuit)
_arithmetic("or", operator.or_, expressions.ShortCircuit)
_arithmetic("xor", operator.xor)
_arithmetic("shl", lambda number, count: number << _shift_count(count))
_arithmetic("sra", lambda number, count: number >> _shift_count(count))
_arithmetic("srl", lambda number, count: number % (1 << 64) >> _shift_count(count))


@_folds("not")
def _not(_: Bindings, type: Type, operand: Value) -> Value | None:
    return None if operand.number is None else integers[0 if operand.number else 1]


@_folds("logtwo")
def _logtwo(_: Bindings, type: Type, operand: Value) -> Value | None:
    if operand.number is None:
        return None
    if operand.number <= 0:
        raise Problem(f"!logtwo needs a positive number, not {operand.number}")
    return integers[operand.number.bit_length() - 1]


def _comparison(name: str, holds: Callable[..., bool]) -> Callable[..., Value | None]:
    @_folds(name, Binary)
    def fold(_: Bindings, type: Type, left: Value, right: Value) -> Value | None:
        if left.number is not None:
            return None if right.number is None else TRUTH[holds(left.number, right.number)]
        if isinstance(left, String):
            return TRUTH[holds(left.text, right.text)] if isinstance(right, String) else None
        if isinstance(left, Def) and isinstance(right, Def):
            return TRUTH[holds(left, right)]
        return None

    return fold


_equal = _comparison("eq", operator.eq)
for _name in ("ne", "lt", "le", "gt", "ge"):
    _comparison(_name, getattr(operator, _name))


# Choices


@_folds("if", expressions.Choice)
def _if(_: Bindings, type: Type, test: Value, then: Value, otherwise: Value) -> Value | None:
    return None if test.number is None else then if test.number else otherwise


@_folds("cond", expressions.Conditions)
def _cond(_: Bindings, type: Type, *operands: Value) -> Value | None:
    for test, arm in zip(operands[::2], operands[1::2], strict=True):
        if isinstance(test, expressions.Failure):
            raise test.problem
        if test.number is None:
            return None
        if test.number:
            return expressions.chosen(arm, type)
    raise Problem(f"no test is true in {OPERATORS['cond'].pending(type, operands)}")


# Strings


@_folds("strconcat", expressions.Concatenation)
def _strconcat(_: Bindings, type: Type, left: Value, right: Value) -> Value | None:
    if isinstance(left, String) and isinstance(right, String):
        return (code_strings if left.is_code or right.is_code else strings)[left.text + right.text]
    return None


def _case_change(name: str, before: str, after: str) -> None:
    letters = str.maketrans(before, after)

    @_folds(name)
    def fold(_: Bindings, type: Type, operand: Value) -> Value | None:
        return strings[operand.text.translate(letters)] if isinstance(operand, String) else None


_case_change("tolower", string.ascii_uppercase, string.ascii_lowercase)
_case_change("toupper", string.ascii_lowercase, string.ascii_uppercase)


def _start_in(name: str, text: String, start: Int) -> int:
    if not 0 <= start.number <= len(text.text):
        raise Problem(f"!{name} starts at {start}, outside 0...{len(text.text)}")
    return start.number


@_folds("substr")
def _substr(_: Bindings, type: Type, text: Value, start: Value, length: Value) -> Value | None:
    if not (isinstance(text, String) and isinstance(start, Int) and isinstance(length, Int)):
        return None
    first = _start_in("substr", text, start)
    if length.number < 0:
        raise Problem(f"!substr cannot take {length} characters")
    return (code_strings if text.is_code else strings)[text.text[first : first + length.number]]


@_folds("find")
def _find(_: Bindings, type: Type, text: Value, wanted: Value, start: Value) -> Value | None:
    if isinstance(text, String) and isinstance(wanted, String) and isinstance(start, Int):
        return integers[text.text.find(wanted.text, _start_in("find", text, start))]
    return None


@_folds("match")
def _match(_: Bindings, type: Type, text: Value, pattern: Value) -> Value | None:
    if isinstance(text, String) and isinstance(pattern, String):
        return TRUTH[posix_pattern(pattern.text).search(text.text) is not None]
    return None


@_folds("subst")
def _subst(_: Bindings, type: Type, target: Value, replacement: Value, subject: Value) -> Value | None:
    if isinstance(target, String) and isinstance(replacement, String) and isinstance(subject, String):
        if not target.text:
            raise Problem("!subst cannot replace the empty string")
        return strings[subject.text.replace(target.text, replacement.text)]
    if isinstance(target, Def) and isinstance(replacement, Def) and isinstance(subject, Def):
        return replacement if subject is target else subject
    if isinstance(target, Variable) and isinstance(replacement, Variable) and isinstance(subject, Variable):
        return variables[(replacement if subject.name == target.name else subject).name, type]
    return None


@_folds("interleave", Binary)
def _interleave(_: Bindings, type: Type, items: Value, separator: Value) -> Value | None:
    if not (isinstance(items, List) and isinstance(separator, String)):
        return None
    is_code = False
    if items.type.element is STRING:
        known = [item for item in items.items if isinstance(item, String)]
        texts = [item.text for item in known]
        is_code = any(item.is_code for item in known[1:])
    else:
        texts = [str(item.number) for item in items.items if item.number is not None]
    if len(texts) < len(items.items):
        return None
    return (code_strings if is_code else strings)[separator.text.join(texts)]


@_folds("repr")
def _repr(_: Bindings, type: Type, operand: Value) -> Value | None:
    if operand.free:
        return None
    return strings[record_text(operand) if isinstance(operand, Def) else str(operand)]


# Lists


def _length(operand: Value) -> int | None:
    if isinstance(operand, List):
        return len(operand.items)
    if isinstance(operand, Dag):
        return len(operand.args)
    return len(operand.text) if isinstance(operand, String) else None


@_folds("size")
def _size(_: Bindings, type: Type, operand: Value) -> Value | None:
    length = _length(operand)
    return None if length is None else integers[length]


@_folds("empty")
def _empty(_: Bindings, type: Type, operand: Value) -> Value | None:
    length = _length(operand)
    return None if length is None else integers[0 if length else 1]


def _filled(name: str, operand: List) -> tuple[Value, ...]:
    if not operand.items:
        raise Problem(f"!{name} of an empty list")
    return operand.items


@_folds("head")
def _head(_: Bindings, type: Type, operand: Value) -> Value | None:
    return _filled("head", operand)[0] if isinstance(operand, List) else None


@_folds("tail")
def _tail(_: Bindings, type: Type, operand: Value) -> Value | None:
    return make_list(_filled("tail", operand)[1:], operand.type) if isinstance(operand, List) else None


@_folds("listconcat", Binary)
def _listconcat(_: Bindings, type: Type, left: Value, right: Value) -> Value | None:
    if isinstance(left, List) and isinstance(right, List):
        return make_list(left.items + right.items, left.type)
    return None


@_folds("listsplat")
def _listsplat(_: Bindings, type: Type, item: Value, count: Value) -> Value | None:
    if item is UNSET or not isinstance(count, Int):
        return None
    if count.number < 0:
        raise Problem(f"!listsplat cannot make {count} elements")
    check_length(count.number)
    return make_list((item,) * count.number, item.type.list_of())


@_folds("listremove")
def _listremove(bindings: Bindings, type: Type, items: Value, unwanted: Value) -> Value | None:
    if not (isinstance(items, List) and isinstance(unwanted, List)):
        return None
    keys = {_comparable(item) for item in unwanted.items} - {None}
    return make_list(tuple([item for item in items.items if _comparable(item) not in keys]), items.type)


def _comparable(value: Value) -> object:
    """What `!eq` would compare, or None if it could not."""
    return value.text if isinstance(value, String) else value if isinstance(value, Def) else value.number


@_folds("listflatten")
def _listflatten(_: Bindings, type: Type, operand: Value) -> Value | None:
    if not isinstance(operand, List):
        return None
    if not isinstance(operand.type.element, ListType):
        return operand
    inner = [item.items for item in operand.items if isinstance(item, List)]
    if len(inner) < len(operand.items):
        return None
    check_length(sum(map(len, inner)))
    return make_list(tuple([item for items in inner for item in items]), operand.type.element)


def integer_list(numbers: range) -> List:
    check_length(max(0, -((numbers.start - numbers.stop) // numbers.step)))
    return make_list(tuple([integers[number] for number in numbers]), INT.list_of())


def inclusive(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


@_folds("range")
def _range(_: Bindings, type: Type, start: Value, stop: Value, step: Value) -> Value | None:
    if not (isinstance(start, Int) and isinstance(stop, Int) and isinstance(step, Int)):
        return None
    if step.number == 0:
        raise Problem("the step of !range cannot be 0")
    return integer_list(range(start.number, stop.number, step.number))


@_folds("...", form="{0}...{1}")
def _span(_: Bindings, type: Type, first: Value, last: Value) -> Value | None:
    if isinstance(first, Int) and isinstance(last, Int):
        return integer_list(inclusive(first.number, last.number))
    return None


@_folds("[]", Binary, "{0}[{1}]")
def _element(_: object, type: Type, items: Value, index: Value) -> Value | None:
    if isinstance(items, List) and isinstance(index, Int) and 0 <= index.number < len(items.items):
        return items.items[index.number]
    return None


@_folds("[,]", Binary, "{0}[{1}]")
def _slice(bindings: Bindings, type: Type, items: Value, indices: Value) -> Value | None:
    if not (isinstance(items, List) and isinstance(indices, List)):
        return None
    picked = tuple(filter(None, [_element(bindings, type, items, index) for index in indices.items]))
    return make_list(picked, items.type) if len(picked) == len(indices.items) else None


# Iteration


@_folds("foreach", Iteration)
def _foreach(bindings: Bindings, type: Type, bound: BoundNames, items: Value, body: Value) -> Value | None:
    mapped = bindings.function(bound.names, body)

    def mapped_dag(dag: Dag) -> Dag:
        operator = mapped(dag.operator)
        args = [mapped_dag(arg) if isinstance(arg, Dag) else mapped(arg) for arg in dag.args]
        return make_dag(operator, dag.name, tuple(args), dag.names)

    if isinstance(items, List) and isinstance(type, ListType):
        return make_list(tuple([mapped(item) for item in items.items]), type)
    return mapped_dag(items) if isinstance(items, Dag) else None


@_folds("filter", Iteration)
def _filter(bindings: Bindings, type: ListType, bound: BoundNames, items: Value, test: Value) -> Value | None:
    if not isinstance(items, List):
        return None
    tested, kept = bindings.function(bound.names, test), []
    for item in items.items:
        verdict = tested(item).number
        if verdict is None:
            return None
        if verdict:
            kept.append(item)
    return make_list(tuple(kept), type)


@_folds("foldl", Iteration, "!foldl({1}, {2}, {0}, {3})")
def _foldl(
    bindings: Bindings, type: Type, bound: BoundNames, total: Value, items: Value, step: Value
) -> Value | None:
    if not isinstance(items, List):
        return None
    stepped = bindings.function(bound.names, step)
    for item in items.items:
        total = stepped(total, item)
    return total


# Dags


@_folds("con", Binary)
def _con(_: Bindings, type: Type, left: Value, right: Value) -> Value | None:
    if not (isinstance(left, Dag) and isinstance(right, Dag)):
        return None
    operator = right.operator if left.operator is UNSET else left.operator
    if not all(each is UNSET or isinstance(each, Def) for each in (left.operator, right.operator)):
        return None
    if right.operator is not operator and right.operator is not UNSET:
        raise Problem(f"!con needs dags with the same operator, not {left} and {right}")
    check_length(len(left.args) + len(right.args))
    return make_dag(operator, left.name or right.name, left.args + right.args, left.names + right.names)


@_folds("dag")
def _dag(_: Bindings, type: Type, operator: Value, args: Value, names: Value) -> Value | None:
    lists = [each for each in (args, names) if isinstance(each, List)]
    if (
        not lists
        or len(lists) + (args, names).count(UNSET) < 2
        or len(lists[0].items) != len(lists[-1].items)
    ):
        return None
    unset = (UNSET,) * len(lists[0].items)
    labels = names.items if isinstance(names, List) else unset
    if not all(label is UNSET or isinstance(label, String) for label in labels):
        return None
    return make_dag(
        operator, None, args.items if isinstance(args, List) else unset, tuple(map(_label, labels))
    )


def _label(name: Value) -> str | None:
    return name.text if isinstance(name, String) else None


def _label_value(name: str | None) -> Value:
    return UNSET if name is None else strings[name]


def _position(dag: Dag, key: Value) -> int | None:
    if isinstance(key, String):
        if key.text not in dag.names:
            raise Problem(f"{dag} has no argument named '{key.text}'")
        return dag.names.index(key.text)
    if not isinstance(key, Int):
        return None
    if not 0 <= key.number < len(dag.args):
        raise Problem(f"{dag} has no argument at index {key}")
    return key.number


@_folds("getdagop", form="!getdagop({0})")
def _getdagop(_: Bindings, type: Type, dag: Value) -> Value | None:
    if not isinstance(dag, Dag):
        return None
    if not dag.operator.type.is_a(type):
        raise Problem(f"the operator of {dag} is of type '{dag.operator.type}', not '{type}'")
    return dag.operator


@_folds("getdagopname")
def _getdagopname(_: Bindings, type: Type, dag: Value) -> Value | None:
    return _label_value(dag.name) if isinstance(dag, Dag) else None


@_folds("getdagarg", form="!getdagarg<{type}>({0}, {1})")
def _getdagarg(_: Bindings, type: Type, dag: Value, key: Value) -> Value | None:
    if not isinstance(dag, Dag) or (position := _position(dag, key)) is None:
        return None
    return dag.args[position] if dag.args[position].type.converts_to(type) else UNSET


@_folds("getdagname")
def _getdagname(_: Bindings, type: Type, dag: Value, index: Value) -> Value | None:
    if not isinstance(dag, Dag) or (position := _position(dag, index)) is None:
        return None
    return _label_value(dag.names[position])


@_folds("setdagop")
def _setdagop(_: Bindings, type: Type, dag: Value, operator: Value) -> Value | None:
    if isinstance(dag, Dag) and isinstance(operator, Def):
        return make_dag(operator, None, dag.args, dag.names)
    return None


@_folds("setdagopname")
def _setdagopname(_: Bindings, type: Type, dag: Value, name: Value) -> Value | None:
    if isinstance(dag, Dag) and isinstance(name, String):
        return make_dag(dag.operator, name.text, dag.args, dag.names)
    return None


@_folds("setdagarg")
def _setdagarg(_: Bindings, type: Type, dag: Value, key: Value, arg: Value) -> Value | None:
    if not isinstance(dag, Dag) or (at := _position(dag, key)) is None:
        return None
    return make_dag(dag.operator, dag.name, (*dag.args[:at], arg, *dag.args[at + 1 :]), dag.names)


@_folds("setdagname")
def _setdagname(_: Bindings, type: Type, dag: Value, key: Value, name: Value) -> Value | None:
    if not isinstance(dag, Dag) or (at := _position(dag, key)) is None:
        return None
    # LLVM does not wait for a name that is not known yet, but leaves the argument without one.
    return make_dag(dag.operator, dag.name, dag.args, (*dag.names[:at], _label(name), *dag.names[at + 1 :]))


# Questions about values and records


@_folds("initialized")
def _initialized(_: Bindings, type: Type, operand: Value) -> Value | None:
    return None if operand.free else integers[0 if operand is UNSET else 1]


@_folds("isa", Query, "!isa<{0}>({1})")
def _isa(_: Bindings, type: Type, wanted: Value, operand: Value) -> Value | None:
    if operand is UNSET:
        return None
    if operand.type.converts_to(wanted.type):
        return integers[1]
    may_turn_out_to_be = isinstance(wanted.type, RecordType) and operand.free
    return None if may_turn_out_to_be else integers[0]


@_folds("exists", Query, "!exists<{0}>({1})")
def _exists(bindings: Bindings, type: Type, wanted: Value, name: Value) -> Value | None:
    if not isinstance(name, String):
        return None
    record = bindings.find_record(name.text)
    if record is None and not bindings.is_final:
        return None
    return integers[1 if record and record.type.is_a(wanted.type) else 0]


@_folds("instances", Query, "!instances<{0}>({1})")
def _instances(bindings: Bindings, type: ListType, wanted: Value, pattern: Value) -> Value | None:
    bindings.world.unsettled_answers += 1
    if not isinstance(pattern, String) or (bindings.in_record and not bindings.is_final):
        return None
    matches = posix_pattern(pattern.text).search
    found = [each for each in bindings.world.instances(wanted.type) if matches(each.name)]
    return make_list(tuple(sorted(found, key=lambda each: natural_order(each.name))), type)
