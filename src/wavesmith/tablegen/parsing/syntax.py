"""The syntax tree. It says what was written and where, and knows nothing of what names mean.

`at` is the place of the token that a message about the node should point to, and `end` that of the
token after the node. `SourceMap` turns either into a line and a column.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

from wavesmith.tablegen.problems import Problem

_T = TypeVar("_T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def _node(cls: type[_T]) -> type[_T]:
    return dataclass(slots=True, eq=False, repr=False, match_args=False)(cls)


@_node
class Node:
    at: int


@_node
class TypeName(Node):
    """`name` is a keyword, a class or an alias. `bits` has a width, and `list` an element."""

    name: str
    width: int = 0
    element: TypeName | None = None


class Expression(Node):
    __slots__ = ()


@_node
class Number(Expression):
    """`width` is the count of digits of a binary literal, and 0 for any other."""

    value: int
    width: int = 0


@_node
class Text(Expression):
    value: str
    is_code: bool = False


class Question(Expression):
    __slots__ = ()


@_node
class Name(Expression):
    """Where `is_verbatim`, in a record's name or after `#`, a name that is not local is its own text."""

    name: str
    is_verbatim: bool = False


@_node
class BitsLiteral(Expression):
    items: list[Expression]


@_node
class ListLiteral(Expression):
    items: list[Expression]
    element: TypeName | None
    end: int


@_node
class DagLiteral(Expression):
    operator: Expression
    name: str | None
    args: list[Expression]
    names: list[str | None]


@_node
class Argument(Node):
    name: str | None
    value: Expression
    end: int


@_node
class Reference(Expression):
    """A class or multiclass with its arguments: a parent, or as a value an anonymous record."""

    name: str
    arguments: list[Argument]
    end: int


@_node
class Bang(Expression):
    """The operands of `!cond` are its tests and results in turn."""

    name: str
    type: TypeName | None
    operands: list[Expression]
    end: int


@_node
class Range(Node):
    first: Expression
    last: Expression | None


@_node
class BitSelection(Expression):
    subject: Expression
    ranges: list[Range]


@_node
class Slice(Expression):
    subject: Expression
    ranges: list[Range]
    has_comma: bool


@_node
class Member(Expression):
    subject: Expression
    name: str


@_node
class Paste(Expression):
    left: Expression
    right: Expression | None


@_node
class Statement(Node):
    """`first` is the place of its first token, and `head_end` that after the last one before its body."""

    first: int = field(init=False)
    head_end: int = field(init=False)
    end: int = field(init=False)


@_node
class Fault(Statement):
    """Stands where the syntax broke down, and ends every body around it. Running it raises the problem."""

    problem: Problem


@_node
class Declaration(Statement):
    """A field or a template argument. `is_field` stands for the keyword `field`."""

    name: str
    type: TypeName
    value: Expression | None
    is_field: bool


@_node
class Assignment(Statement):
    name: str
    ranges: list[Range]
    value: Expression


@_node
class Defvar(Statement):
    name: str
    value: Expression


@_node
class Assert(Statement):
    condition: Expression
    message: Expression


@_node
class Dump(Statement):
    message: Expression


@_node
class Class(Statement):
    name: str
    parameters: list[Declaration]
    parents: list[Reference]
    body: list[Statement]


@_node
class Multiclass(Statement):
    name: str
    parameters: list[Declaration]
    parents: list[Reference]
    body: list[Statement]


@_node
class Def(Statement):
    name: Expression | None
    parents: list[Reference]
    body: list[Statement]


@_node
class Defm(Statement):
    name: Expression | None
    parents: list[Reference]


@_node
class Defset(Statement):
    name: str
    type: TypeName
    body: list[Statement]


@_node
class Deftype(Statement):
    name: str
    type: TypeName


@_node
class Foreach(Statement):
    """A single range with no end and no braces may be a list."""

    name: str
    ranges: list[Range]
    has_braces: bool
    body: list[Statement]


@_node
class If(Statement):
    condition: Expression
    then: list[Statement]
    otherwise: list[Statement]


@_node
class Let(Statement):
    assignments: list[Assignment]
    body: list[Statement]
    has_braces: bool


def start(expression: Expression) -> int:
    """The place of the first token of an expression."""
    if isinstance(expression, BitSelection | Slice | Member):
        return start(expression.subject)
    return start(expression.left) if isinstance(expression, Paste) else expression.at


def written_name(statement: Statement, tokens: list[str]) -> str:
    """For a `def` or `defm` it may be an expression. It is empty if the statement has none."""
    if not isinstance(statement, Def | Defm):
        return getattr(statement, "name", "")
    end = statement.parents[0].at - 1 if statement.parents else statement.head_end
    return "".join(tokens[statement.first + 1 : end])
