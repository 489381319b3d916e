"""Operators on dags."""

from __future__ import annotations

from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.expressions import Binary
from wavesmith.tablegen.evaluation.operators.registry import folds
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import Type
from wavesmith.tablegen.values import (
    UNSET,
    Dag,
    Def,
    Int,
    List,
    String,
    Value,
    make_dag,
    strings,
)


@folds("con", Binary)
def _con(_: Bindings, type: Type, left: Value, right: Value) -> Value | None:
    if not (isinstance(left, Dag) and isinstance(right, Dag)):
        return None
    operator = right.operator if left.operator is UNSET else left.operator
    if not all(each is UNSET or isinstance(each, Def) for each in (left.operator, right.operator)):
        return None
    if right.operator is not operator and right.operator is not UNSET:
        raise Problem(f"!con needs dags with the same operator, not {left} and {right}")
    return make_dag(operator, left.name or right.name, left.args + right.args, left.names + right.names)


@folds("dag")
def _dag(_: Bindings, type: Type, operator: Value, args: Value, names: Value) -> Value | None:
    given = [each for each in (args, names) if each is not UNSET]
    lengths = {len(each.items) for each in given if isinstance(each, List)}
    if len(lengths) != 1 or not all(isinstance(each, List) for each in given):
        return None
    unset = (UNSET,) * lengths.pop()
    labels = names.items if isinstance(names, List) else unset
    if not all(label is UNSET or isinstance(label, String) for label in labels):
        return None
    items = args.items if isinstance(args, List) else unset
    return make_dag(operator, None, items, tuple(map(_label, labels)))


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


@folds("getdagop", form="!getdagop({0})")
def _getdagop(_: Bindings, type: Type, dag: Value) -> Value | None:
    if not isinstance(dag, Dag):
        return None
    if not dag.operator.type.is_a(type):
        raise Problem(f"the operator of {dag} is of type '{dag.operator.type}', not '{type}'")
    return dag.operator


@folds("getdagopname")
def _getdagopname(_: Bindings, type: Type, dag: Value) -> Value | None:
    return _label_value(dag.name) if isinstance(dag, Dag) else None


@folds("getdagarg", form="!getdagarg<{type}>({0}, {1})")
def _getdagarg(_: Bindings, type: Type, dag: Value, key: Value) -> Value | None:
    if not isinstance(dag, Dag) or (position := _position(dag, key)) is None:
        return None
    return dag.args[position] if dag.args[position].type.converts_to(type) else UNSET


@folds("getdagname")
def _getdagname(_: Bindings, type: Type, dag: Value, index: Value) -> Value | None:
    if not isinstance(dag, Dag) or (position := _position(dag, index)) is None:
        return None
    return _label_value(dag.names[position])


@folds("setdagop")
def _setdagop(_: Bindings, type: Type, dag: Value, operator: Value) -> Value | None:
    if isinstance(dag, Dag) and isinstance(operator, Def):
        return make_dag(operator, None, dag.args, dag.names)
    return None


@folds("setdagopname")
def _setdagopname(_: Bindings, type: Type, dag: Value, name: Value) -> Value | None:
    if isinstance(dag, Dag) and isinstance(name, String):
        return make_dag(dag.operator, name.text, dag.args, dag.names)
    return None


@folds("setdagarg")
def _setdagarg(_: Bindings, type: Type, dag: Value, key: Value, arg: Value) -> Value | None:
    if not isinstance(dag, Dag) or (at := _position(dag, key)) is None:
        return None
    return make_dag(dag.operator, dag.name, (*dag.args[:at], arg, *dag.args[at + 1 :]), dag.names)


@folds("setdagname")
def _setdagname(_: Bindings, type: Type, dag: Value, key: Value, name: Value) -> Value | None:
    if not isinstance(dag, Dag) or (at := _position(dag, key)) is None:
        return None
    # LLVM does not wait for a name that is not known yet, but leaves the argument without one.
    return make_dag(dag.operator, dag.name, dag.args, (*dag.names[:at], _label(name), *dag.names[at + 1 :]))
