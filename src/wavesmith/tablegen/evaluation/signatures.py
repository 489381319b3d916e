"""The operands that each bang operator takes, and the type of its result. `operators` computes it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from wavesmith.tablegen.evaluation.expressions import Failure
from wavesmith.tablegen.evaluation.operators import OPERATORS
from wavesmith.tablegen.evaluation.operators.iterations import BoundNames, bound_names
from wavesmith.tablegen.evaluation.operators.queries import type_operands
from wavesmith.tablegen.parsing import syntax
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import (
    BIT,
    DAG,
    INT,
    STRING,
    UNTYPED,
    ListType,
    RecordType,
    Type,
    common_type,
    record_type,
)
from wavesmith.tablegen.values import UNSET, List, Value, integers, strings, variables

if TYPE_CHECKING:
    from wavesmith.tablegen.evaluation.analysis import Analyzer

_ANY = 1 << 30
_WITH_TYPE = frozenset({"cast", "exists", "getdagarg", "getdagop", "instances", "isa"})


class _Use:
    """One use of an operator. `expected` is the type that its context wants, if that is known."""

    __slots__ = ("analyzer", "expected", "name", "node")

    def __init__(self, analyzer: Analyzer, name: str, node: syntax.Bang, expected: Type | None) -> None:
        self.analyzer = analyzer
        self.name = name
        self.node = node
        self.expected = expected

    def problem(self, message: str, index: int | None = None) -> Problem:
        at = self.node.at if index is None else syntax.start(self.node.operands[index])
        return Problem(f"!{self.name} {message}", at)

    def wrong(self, index: int, value: Value, wanted: str) -> Problem:
        return self.problem(f"needs {wanted}, not {value}, of type '{value.type}'", index)

    def operand(self, index: int, expected: Type | None = None) -> Value:
        return self.analyzer.value(self.node.operands[index], expected)

    def typed(self, index: int, expected: Type | None = None) -> Value:
        value = self.operand(index, expected)
        if value is UNSET:
            raise self.problem("cannot take '?'")
        return value

    def exactly(self, index: int, *types: Type) -> Value:
        value = self.operand(index)
        if value.type not in types:
            raise self.wrong(index, value, " or ".join(f"'{each}'" for each in types))
        return value

    def like(self, index: int, type: Type) -> tuple[Value, Type]:
        """An operand that has something in common with the type, and what that is."""
        value = self.typed(index, type)
        common = common_type(type, value.type)
        if common is None:
            raise self.wrong(index, value, f"a value of type '{type}'")
        return value, common

    def a_list(self, index: int, expected: Type | None = None) -> tuple[Value, ListType]:
        value = self.operand(index, expected)
        if not isinstance(value.type, ListType):
            raise self.wrong(index, value, "a list")
        return value, value.type

    def stated_type(self) -> Type:
        if self.node.type is None:
            raise self.problem(f"needs a type, as in !{self.name}<Type>(...)")
        if self.node.type.name == "code":
            raise Problem("write 'string' instead of 'code' in an operator", self.node.type.at)
        return self.analyzer.type(self.node.type)

    def stated_record_type(self) -> Type:
        type = self.stated_type()
        if not isinstance(type, RecordType):
            raise self.problem(f"needs a class, not '{type}'")
        return type

    def gives(self, type: Type) -> Type:
        if self.expected and not type.converts_to(self.expected):
            raise self.problem(f"gives a value of type '{type}', where '{self.expected}' is expected")
        return type

    def result(self, type: Type, *operands: Value) -> Value:
        try:
            return OPERATORS[self.name].apply(self.analyzer.bindings, type, *operands)
        except Problem as problem:
            if problem.at is None and self.analyzer.record_scope is None:
                problem.at = self.node.at
            raise problem.note(f"in this !{self.name}", self.node.at) from None

    def chained(self, type: Type, operands: list[Value]) -> Value:
        """Any number of operands, grouped from the right."""
        result = operands.pop()
        while operands:
            result = self.result(type, operands.pop(), result)
        return result

    def variable(self, index: int) -> str:
        node = self.node.operands[index]
        if not isinstance(node, syntax.Name):
            raise self.problem("needs the name of a variable here", index)
        scope = self.analyzer.record_scope
        is_a_field = scope and scope.record and node.name in scope.record.shape.index
        if is_a_field or node.name in self.analyzer.bound:
            raise self.problem(f"cannot use '{node.name}' as its variable: the name is taken", index)
        return node.name

    def body(self, types: dict[str, Type], expected: Type | None = None) -> tuple[BoundNames, Value]:
        """The operator's variables, and the last operand, which sees them."""
        bound = bound_names[tuple([variables[each] for each in types.items()])]
        with self.analyzer.binding(dict(zip(types, bound.variables, strict=True))):
            return bound, self.operand(-1, expected)


_Rule = Callable[[_Use], Value]
_R = TypeVar("_R", bound=_Rule)
_RULES: dict[str, tuple[_Rule, int, int]] = {}


def _rule(names: str, fewest: int, most: int = 0) -> Callable[[_R], _R]:
    def register(rule: _R) -> _R:
        _RULES.update(dict.fromkeys(names.split(), (rule, fewest, most or fewest)))
        return rule

    return register


def analyze(analyzer: Analyzer, node: syntax.Bang, expected: Type | None) -> Value:
    name = node.name
    if name not in _RULES:
        raise Problem(f"there is no operator !{name}", node.at)
    rule, fewest, most = _RULES[name]
    use = _Use(analyzer, name, node, expected)
    if not fewest <= len(node.operands) <= most:
        count = {fewest: str(fewest), _ANY: f"{fewest} or more"}.get(most, f"{fewest} to {most}")
        raise use.problem(f"takes {count} operand{'s' * (most > 1)}, not {len(node.operands)}")
    if node.type and name not in _WITH_TYPE:
        raise use.problem("takes no type")
    return rule(use)


@_rule("add mul and or xor", 2, _ANY)
@_rule("sub div shl sra srl", 2)
def _arithmetic(use: _Use) -> Value:
    return use.chained(use.gives(INT), [use.like(index, INT)[0] for index in range(len(use.node.operands))])


@_rule("strconcat con", 2, _ANY)
def _concatenation(use: _Use) -> Value:
    type = use.gives(DAG if use.name == "con" else STRING)
    return use.chained(type, [use.like(index, type)[0] for index in range(len(use.node.operands))])


@_rule("eq ne lt le gt ge", 2)
def _comparison(use: _Use) -> Value:
    use.gives(BIT)
    left = use.typed(0)
    is_equality = use.name in ("eq", "ne")
    has_order = left.type is STRING or left.type.converts_to(INT)
    if not (has_order or (is_equality and isinstance(left.type, RecordType))):
        raise use.wrong(0, left, "numbers, strings or records" if is_equality else "numbers or strings")
    return use.result(BIT, left, use.like(1, left.type)[0])


@_rule("not logtwo initialized", 1)
def _number_of_anything(use: _Use) -> Value:
    return use.result(INT, use.operand(0))


@_rule("tolower toupper repr getdagopname", 1)
def _string_of_anything(use: _Use) -> Value:
    return use.result(STRING, use.operand(0))


@_rule("cast", 1)
def _cast(use: _Use) -> Value:
    return use.result(use.stated_type(), use.operand(0))


@_rule("isa", 1)
def _isa(use: _Use) -> Value:
    return use.result(INT, type_operands[use.stated_type()], use.operand(0))


@_rule("exists", 1)
def _exists(use: _Use) -> Value:
    return use.result(INT, type_operands[use.stated_type()], use.exactly(0, STRING))


@_rule("instances", 0, 1)
def _instances(use: _Use) -> Value:
    type = use.stated_type()
    pattern = use.exactly(0, STRING) if use.node.operands else strings[".*"]
    return use.result(type.list_of(), type_operands[type], pattern)


def _type_of_arms(use: _Use, arms: list[Value]) -> Type:
    types = [arm.type for arm in arms if arm.type is not UNTYPED]
    if not types:
        raise Problem(f"!{use.name} needs a result that is not '?' to tell its type", use.node.end)
    result = types[0]
    for type in types[1:]:
        common = common_type(result, type)
        if common is None:
            raise Problem(f"!{use.name} has results of types '{result}' and '{type}'", use.node.end)
        result = common
    return result


@_rule("if", 3)
def _if(use: _Use) -> Value:
    test, arms = use.operand(0), [use.operand(1, use.expected), use.operand(2, use.expected)]
    return use.result(_type_of_arms(use, arms), test, *arms)


@_rule("cond", 2, _ANY)
def _cond(use: _Use) -> Value:
    operands = []
    for index in range(len(use.node.operands)):
        try:
            operands.append(use.operand(index, use.expected if index % 2 else None))
        except Problem as problem:
            if not problem.is_from_evaluation:
                raise
            operands.append(Failure(UNSET, problem))
    return use.result(_type_of_arms(use, operands[1::2]), *operands)


@_rule("match", 2)
def _match(use: _Use) -> Value:
    return use.result(use.gives(BIT), use.like(0, STRING)[0], use.like(1, STRING)[0])


@_rule("subst", 3)
def _subst(use: _Use) -> Value:
    operands = use.operand(0), use.operand(1, use.expected), use.typed(2, use.expected)
    return use.result(operands[2].type, *operands)


@_rule("substr", 2, 3)
def _substr(use: _Use) -> Value:
    text, start = use.exactly(0, STRING, UNTYPED), use.exactly(1, INT, UNTYPED)
    length = use.exactly(2, INT, UNTYPED) if len(use.node.operands) == 3 else integers[(1 << 63) - 1]
    return use.result(use.gives(STRING), text, start, length)


@_rule("find", 2, 3)
def _find(use: _Use) -> Value:
    text, wanted = use.exactly(0, STRING, UNTYPED), use.exactly(1, STRING, UNTYPED)
    start = use.exactly(2, INT, UNTYPED) if len(use.node.operands) == 3 else integers[0]
    return use.result(use.gives(INT), text, wanted, start)


@_rule("interleave", 2)
def _interleave(use: _Use) -> Value:
    use.gives(STRING)
    items, type = use.a_list(0)
    if type.element is not STRING and not type.element.converts_to(INT):
        raise use.wrong(0, items, "a list of strings or numbers")
    return use.result(STRING, items, use.exactly(1, STRING))


@_rule("size empty", 1)
def _size(use: _Use) -> Value:
    operand = use.operand(0)
    if operand.type not in (STRING, DAG) and not isinstance(operand.type, ListType):
        raise use.wrong(0, operand, "a string, list or dag")
    return use.result(INT, operand)


@_rule("head tail", 1)
def _head_or_tail(use: _Use) -> Value:
    items, type = use.a_list(0)
    if isinstance(items, List) and (not items.items or items.items[0] is UNSET):
        raise use.problem("needs a list with a first element", 0)
    return use.result(type.element if use.name == "head" else type, items)


@_rule("listflatten", 1)
def _listflatten(use: _Use) -> Value:
    items, type = use.a_list(0)
    return use.result(type.element if isinstance(type.element, ListType) else type, items)


@_rule("listconcat", 2, _ANY)
@_rule("listremove", 2)
def _list_combination(use: _Use) -> Value:
    first, type = use.like(0, use.expected) if use.expected else use.a_list(0)
    operands = [first]
    for index in range(1, len(use.node.operands)):
        operand, type = use.like(index, type)
        operands.append(operand)
    return use.chained(type, operands)


@_rule("listsplat", 2)
def _listsplat(use: _Use) -> Value:
    item = use.typed(0)
    return use.result(use.gives(item.type.list_of()), item, use.exactly(1, INT))


@_rule("range", 1, 3)
def _range(use: _Use) -> Value:
    count = len(use.node.operands)
    first = use.operand(0)
    if isinstance(first.type, ListType) and count == 1:
        first = OPERATORS["size"].apply(use.analyzer.bindings, INT, first)
    if first.type is not INT:
        raise use.wrong(0, first, "one list, or integers")
    bounds = [first, *(use.exactly(index, INT) for index in range(1, count))]
    start, stop = (integers[0], first) if count == 1 else bounds[:2]
    return use.result(INT.list_of(), start, stop, bounds[2] if count == 3 else integers[1])


@_rule("foreach filter", 3)
def _mapping(use: _Use) -> Value:
    name, items, is_filter = use.variable(0), use.operand(1), use.name == "filter"
    if items.type is DAG and not is_filter:
        use.gives(DAG)
        bound, body = use.body({name: DAG})
        return use.result(DAG, bound, items, body)
    if not isinstance(items.type, ListType):
        raise use.wrong(1, items, "a list" if is_filter else "a list or a dag")
    wanted = None
    if use.expected:
        if not isinstance(use.expected, ListType):
            raise use.problem(f"gives a list, where '{use.expected}' is expected")
        wanted = INT if is_filter else use.expected.element
    bound, body = use.body({name: items.type.element}, wanted)
    if body is UNSET and not is_filter:
        raise use.problem("cannot tell the type of '?'", 2)
    return use.result(items.type if is_filter else body.type.list_of(), bound, items, body)


@_rule("foldl", 5)
def _foldl(use: _Use) -> Value:
    start = use.typed(0)
    items, type = use.a_list(1)
    names = use.variable(2), use.variable(3)
    if names[0] == names[1]:
        raise use.problem("needs two different variables", 3)
    bound, step = use.body({names[0]: start.type, names[1]: type.element})
    if step.type is not start.type:
        raise use.wrong(4, step, f"a step of its start's type '{start.type}'")
    return use.result(start.type, bound, start, items, step)


@_rule("dag", 3)
def _dag(use: _Use) -> Value:
    operator, args = use.operand(0), use.operand(1)
    if args is not UNSET and not isinstance(args.type, ListType):
        raise use.wrong(1, args, "a list of arguments or '?'")
    names = use.exactly(2, STRING.list_of(), UNTYPED)
    if args is UNSET and names is UNSET:
        raise use.problem("needs arguments or names; both are '?'", 1)
    return use.result(DAG, operator, args, names)


@_rule("getdagop", 1)
def _getdagop(use: _Use) -> Value:
    return use.result(use.stated_record_type() if use.node.type else record_type[()], use.operand(0))


@_rule("getdagarg", 2)
def _getdagarg(use: _Use) -> Value:
    return use.result(use.gives(use.stated_type()), use.like(0, DAG)[0], use.typed(1))


@_rule("getdagname", 2)
def _getdagname(use: _Use) -> Value:
    return use.result(use.gives(STRING), use.like(0, DAG)[0], use.like(1, INT)[0])


@_rule("setdagop setdagopname", 2)
def _set_operator(use: _Use) -> Value:
    second = record_type[()] if use.name == "setdagop" else STRING
    return use.result(use.gives(DAG), use.like(0, DAG)[0], use.like(1, second)[0])


@_rule("setdagarg setdagname", 3)
def _set_argument(use: _Use) -> Value:
    dag, key = use.operand(0), use.exactly(1, INT, STRING)
    new = use.operand(2) if use.name == "setdagarg" else use.exactly(2, STRING, UNTYPED)
    return use.result(DAG, dag, key, new)
