"""Values that are not known yet: variables, and the operations that wait for them.

An expression is simplified as soon as its operands allow, and only then. When that is can be observed:
classes are printed with their expressions, and anonymous records are numbered in the order in which
their arguments become known. So the order in which parts are resolved here is part of the language.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from wavesmith.memo import Memo
from wavesmith.tablegen.interning import memo_table, table
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import STRING, Type
from wavesmith.tablegen.values import (
    ANONYMOUS,
    CALL,
    RESTLESS,
    SYMBOLIC,
    VARIABLES,
    Def,
    Speller,
    Symbolic,
    Value,
    Variable,
    combined,
    strings,
)

if TYPE_CHECKING:
    from wavesmith.tablegen.evaluation.bindings import Bindings
    from wavesmith.tablegen.evaluation.prototypes import Template

_expressions: dict[tuple[object, ...], Value] = table()


class AnonymousName(Symbolic):
    """A name such as `anonymous_7`. A record that finds it taken gets another, so it is text only last."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.type, self.free, self.number = STRING, SYMBOLIC | ANONYMOUS, None
        self.name = name

    def spelled(self, text: Speller) -> str:
        return self.name

    def resolve(self, bindings: Bindings) -> Value:
        return bindings.lookup(self.name) or (strings[self.name] if bindings.is_final else self)


def _find_anonymous_names(value: Value) -> frozenset[str]:
    if isinstance(value, AnonymousName):
        return frozenset([value.name])
    return frozenset().union(*[anonymous_names_in[part] for part in value.parts() if part.free & ANONYMOUS])


anonymous_names_in: Memo[Value, frozenset[str]] = memo_table(_find_anonymous_names)


def _find_names(value: Value) -> frozenset[str]:
    if isinstance(value, Variable):
        return frozenset([value.name])
    if isinstance(value, Operation):
        return value.free_names()
    return names_in_all(value.parts())


def names_in_all(values: Sequence[Value]) -> frozenset[str]:
    found = [names_in[value] for value in values if value.free & VARIABLES]
    return found[0] if len(found) == 1 else frozenset().union(*found)


# The variables that a value waits for, exactly.
names_in: Memo[Value, frozenset[str]] = memo_table(_find_names)


class Access(Symbolic):
    """`subject.name`."""

    __slots__ = ("name", "subject")

    def __init__(self, subject: Value, name: str, type: Type) -> None:
        self.type, self.free, self.number = type, subject.free | SYMBOLIC, None
        self.subject = subject
        self.name = name

    def spelled(self, text: Speller) -> str:
        return f"{text(self.subject)}.{self.name}"

    def parts(self) -> Sequence[Value]:
        return (self.subject,)

    def resolve(self, bindings: Bindings) -> Value:
        memo, subject = bindings.memo, self.subject
        subject = memo.get(subject) or subject.resolve(bindings)
        if type(subject) is Def and subject is not bindings.record:
            # The commonest step of all, so the usual outcome of `access` is spelled out.
            position = subject.shape.index.get(self.name)
            if position is not None and not (result := subject.values[position]).free:
                memo[self] = result
                return result
        declared = self.type if subject.type is self.subject.type else None
        result = memo[self] = access(bindings, subject, self.name, declared)
        return result


def access(bindings: Bindings, subject: Value, name: str, type: Type | None = None) -> Value:
    """`type` is that of the field, if the caller knows it."""
    if isinstance(subject, Def) and name in subject.shape.index:
        if subject is bindings.record:
            raise Problem(f"'{subject}' cannot read its own field '{name}' through its name")
        position = subject.shape.index[name]
        if not subject.values[position].free:
            return subject.values[position]
        type = subject.shape.types[position]
    key = (subject, name)
    if known := _expressions.get(key):
        return known
    type = type or bindings.world.field_type(subject.type, name)
    if type is None:
        raise Problem(f"{subject}, of type '{subject.type}', has no field '{name}'")
    return _expressions.setdefault(key, Access(subject, name, type))


class Operator:
    """`fold(bindings, type, *operands)` gives the result, or None if the operands do not allow it yet."""

    __slots__ = ("fold", "form", "name", "node")

    def __init__(
        self, name: str, fold: Callable[..., Value | None], node: type[Operation], form: str = ""
    ) -> None:
        self.name = name
        self.fold = fold
        self.node = node
        self.form = form

    def apply(self, bindings: Bindings, type: Type, *operands: Value) -> Value:
        return self.fold(bindings, type, *operands) or self.pending(type, operands)

    def pending(self, type: Type, operands: tuple[Value, ...]) -> Value:
        key = (self, type, operands)
        return _expressions.get(key) or _expressions.setdefault(key, self.node(self, type, operands))


class Operation(Symbolic):
    """A bang operator that waits for its operands."""

    __slots__ = ("operands", "operator")

    def __init__(self, operator: Operator, type: Type, operands: tuple[Value, ...]) -> None:
        free = SYMBOLIC
        for operand in operands:
            free |= operand.free
        self.type, self.free, self.number = type, free, None
        self.operator = operator
        self.operands = operands

    def spelled(self, text: Speller) -> str:
        texts = list(map(text, self.operands))
        if self.operator.form:
            return self.operator.form.format(*texts, type=self.type)
        return f"!{self.operator.name}({', '.join(texts)})"

    def parts(self) -> Sequence[Value]:
        return self.operands

    def free_names(self) -> frozenset[str]:
        return names_in_all(self.operands)

    def resolve(self, bindings: Bindings) -> Value:
        return self._rebuilt(bindings, bindings.each(self.operands))

    def _rebuilt(self, bindings: Bindings, operands: tuple[Value, ...]) -> Value:
        result: Value = self
        if operands != self.operands:
            operator, type = self.operator, self.type
            result = operator.fold(bindings, type, *operands) or operator.pending(type, operands)
        bindings.memo[self] = result
        return result


class Unary(Operation):
    __slots__ = ()

    def resolve(self, bindings: Bindings) -> Value:
        memo, old = bindings.memo, self.operands[0]
        operand = memo.get(old) or old.resolve(bindings)
        operator, type = self.operator, self.type
        result = memo[self] = operator.fold(bindings, type, operand) or operator.pending(type, (operand,))
        return result


class Binary(Operation):
    __slots__ = ()

    def resolve(self, bindings: Bindings) -> Value:
        mask, memo = bindings.mask, bindings.memo
        left, right = self.operands
        if left.free & mask:
            left = memo.get(left) or left.resolve(bindings)
        if right.free & mask:
            right = memo.get(right) or right.resolve(bindings)
        operator, type = self.operator, self.type
        result = operator.fold(bindings, type, left, right) or operator.pending(type, (left, right))
        memo[self] = result
        return result


class Failure(Symbolic):
    """Stands for an arm of `!cond` that could not be evaluated. That is a fault only if it is taken."""

    __slots__ = ("arm", "problem")

    def __init__(self, arm: Value, problem: Problem) -> None:
        super().__init__(arm.type, SYMBOLIC)
        self.arm = arm
        self.problem = problem

    def spelled(self, text: Speller) -> str:
        return text(self.arm)


# How each argument was given: by its position, or by the full name of the template argument.
Keys = tuple[int | str, ...]


class Call(Symbolic):
    """`Class<arguments>`, which becomes an anonymous record once no argument waits for a variable."""

    __slots__ = ("arguments", "at", "keys", "template")

    def __init__(self, template: Template, keys: Keys, arguments: tuple[Value, ...], at: int) -> None:
        self.type, self.free, self.number = template.type, SYMBOLIC | CALL | combined(arguments), None
        self.template = template
        self.keys = keys
        self.arguments = arguments
        self.at = at

    def spelled(self, text: Speller) -> str:
        labels = [key if isinstance(key, int) else f'"{key}"' for key in self.keys]
        texts = [f"{label}: {text(value)}" for label, value in zip(labels, self.arguments, strict=True)]
        return f"{self.template.name}<{', '.join(texts)}>"

    def parts(self) -> Sequence[Value]:
        return self.arguments

    def resolve(self, bindings: Bindings) -> Value:
        arguments = (bindings.for_arguments() if bindings.is_final else bindings).each(self.arguments)
        result = bindings.memo[self] = call(bindings, self.template, self.keys, arguments, self.at)
        return result


def call(bindings: Bindings, template: Template, keys: Keys, arguments: tuple[Value, ...], at: int) -> Value:
    key = (template, keys, arguments)
    result = _expressions.get(key)
    if result is None:
        free = combined(arguments)
        if (combined(bindings.each(arguments)) if free & RESTLESS else free) & VARIABLES:
            result = Call(template, keys, arguments, at)
        else:
            result = bindings.world.instantiate(template, keys, arguments, at)
        _expressions[key] = result
    return result
