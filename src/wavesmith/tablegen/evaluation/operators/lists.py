"""Operators on lists, and slices."""

from __future__ import annotations

from collections.abc import Iterable

from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.expressions import Binary, Unary
from wavesmith.tablegen.evaluation.operators.registry import folds
from wavesmith.tablegen.limits import check_length
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import INT, ListType, Type
from wavesmith.tablegen.values import (
    UNSET,
    Dag,
    Def,
    Int,
    List,
    String,
    Value,
    integers,
    make_list,
)


def _length(operand: Value) -> int | None:
    if isinstance(operand, List):
        return len(operand.items)
    if isinstance(operand, Dag):
        return len(operand.args)
    return len(operand.text) if isinstance(operand, String) else None


@folds("size", Unary)
def _size(_: Bindings, type: Type, operand: Value) -> Value | None:
    length = _length(operand)
    return None if length is None else integers[length]


@folds("empty", Unary)
def _empty(_: Bindings, type: Type, operand: Value) -> Value | None:
    length = _length(operand)
    return None if length is None else integers[0 if length else 1]


def _filled(name: str, operand: List) -> tuple[Value, ...]:
    if not operand.items:
        raise Problem(f"!{name} of an empty list")
    return operand.items


@folds("head", Unary)
def _head(_: Bindings, type: Type, operand: Value) -> Value | None:
    return _filled("head", operand)[0] if isinstance(operand, List) else None


@folds("tail", Unary)
def _tail(_: Bindings, type: Type, operand: Value) -> Value | None:
    return make_list(_filled("tail", operand)[1:], operand.type) if isinstance(operand, List) else None


@folds("listconcat", Binary)
def _listconcat(_: Bindings, type: Type, left: Value, right: Value) -> Value | None:
    if isinstance(left, List) and isinstance(right, List):
        return make_list(left.items + right.items, left.type)
    return None


@folds("listsplat")
def _listsplat(_: Bindings, type: Type, item: Value, count: Value) -> Value | None:
    if item is UNSET or not isinstance(count, Int):
        return None
    if count.number < 0:
        raise Problem(f"!listsplat cannot make {count} elements")
    check_length(count.number)
    return make_list((item,) * count.number, item.type.list_of())


@folds("listremove")
def _listremove(bindings: Bindings, type: Type, items: Value, unwanted: Value) -> Value | None:
    if not (isinstance(items, List) and isinstance(unwanted, List)):
        return None
    keys = {_comparable(item) for item in unwanted.items} - {None}
    return make_list(tuple([item for item in items.items if _comparable(item) not in keys]), items.type)


def _comparable(value: Value) -> object:
    """What `!eq` would compare, or None if it could not."""
    return value.text if isinstance(value, String) else value if isinstance(value, Def) else value.number


@folds("listflatten", Unary)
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


def integer_list(numbers: Iterable[int]) -> List:
    return make_list(tuple(map(integers.__getitem__, numbers)), INT.list_of())


def inclusive(first: int, last: int) -> range:
    check_length(abs(last - first) + 1)
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


@folds("range")
def _range(_: Bindings, type: Type, start: Value, stop: Value, step: Value) -> Value | None:
    if not (isinstance(start, Int) and isinstance(stop, Int) and isinstance(step, Int)):
        return None
    if step.number == 0:
        raise Problem("the step of !range cannot be 0")
    check_length(-((start.number - stop.number) // step.number))
    return integer_list(range(start.number, stop.number, step.number))


@folds("...", form="{0}...{1}")
def _span(_: Bindings, type: Type, first: Value, last: Value) -> Value | None:
    if isinstance(first, Int) and isinstance(last, Int):
        return integer_list(inclusive(first.number, last.number))
    return None


@folds("[]", Binary, "{0}[{1}]")
def _element(_: object, type: Type, items: Value, index: Value) -> Value | None:
    if isinstance(items, List) and isinstance(index, Int) and 0 <= index.number < len(items.items):
        return items.items[index.number]
    return None


@folds("[,]", Binary, "{0}[{1}]")
def _slice(bindings: Bindings, type: Type, items: Value, indices: Value) -> Value | None:
    if not (isinstance(items, List) and isinstance(indices, List)):
        return None
    picked = tuple(filter(None, [_element(bindings, type, items, index) for index in indices.items]))
    return make_list(picked, items.type) if len(picked) == len(indices.items) else None
