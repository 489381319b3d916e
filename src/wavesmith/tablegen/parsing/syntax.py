"""The syntax tree. It says what was written and where, and knows nothing of what names mean.

`at` is the place of the token that a message about the node should point to, and `end` that of the
token after the node. `SourceMap` turns either into a line and a column.
"""

from __future__ import annotations

from wavesmith.tablegen.problems import Problem


class Node:
    """Nodes are not dataclasses, since making those takes longer than evaluating a small file."""

    def __init__(self, at: int) -> None:
        self.at = at


class TypeName(Node):
    """`name` is a keyword, a class or an alias. `bits` has a width, and `list` an element."""

    def __init__(self, at: int, name: str, width: int = 0, element: TypeName | None = None) -> None:
        self.at = at
        self.name = name
        self.width = width
        self.element = element


class Expression(Node):
    pass


class Number(Expression):
    """`width` is the count of digits of a binary literal, and 0 for any other."""

    def __init__(self, at: int, value: int, width: int = 0) -> None:
        self.at = at
        self.value = value
        self.width = width


class Text(Expression):
    def __init__(self, at: int, value: str, is_code: bool = False) -> None:
        self.at = at
        self.value = value
        self.is_code = is_code


class Question(Expression):
    """`?`."""


class Name(Expression):
    """Where `is_verbatim`, in a record's name or after `#`, a name that is not local is its own text."""

    def __init__(self, at: int, name: str, is_verbatim: bool = False) -> None:
        self.at = at
        self.name = name
        self.is_verbatim = is_verbatim


class BitsLiteral(Expression):
    def __init__(self, at: int, items: list[Expression]) -> None:
        self.at = at
        self.items = items


class ListLiteral(Expression):
    def __init__(self, at: int, items: list[Expression], element: TypeName | None, end: int) -> None:
        self.at = at
        self.items = items
        self.element = element
        self.end = end


class DagLiteral(Expression):
    def __init__(
        self, at: int, operator: Expression, name: str | None, args: list[Expression], names: list[str | None]
    ) -> None:
        self.at = at
        self.operator = operator
        self.name = name
        self.args = args
        self.names = names


class Argument(Node):
    def __init__(self, at: int, name: str | None, value: Expression, end: int) -> None:
        self.at = at
        self.name = name
        self.value = value
        self.end = end


class Reference(Expression):
    """A class or multiclass with its arguments: a parent, or as a value an anonymous record."""

    def __init__(self, at: int, name: str, arguments: list[Argument], end: int) -> None:
        self.at = at
        self.name = name
        self.arguments = arguments
        self.end = end


class Bang(Expression):
    """The operands of `!cond` are its tests and results in turn."""

    def __init__(
        self, at: int, name: str, type: TypeName | None, operands: list[Expression], end: int
    ) -> None:
        self.at = at
        self.name = name
        self.type = type
        self.operands = operands
        self.end = end


class Range(Node):
    def __init__(self, at: int, first: Expression, last: Expression | None) -> None:
        self.at = at
        self.first = first
        self.last = last


class BitSelection(Expression):
    def __init__(self, at: int, subject: Expression, ranges: list[Range]) -> None:
        self.at = at
        self.subject = subject
        self.ranges = ranges


class Slice(Expression):
    def __init__(self, at: int, subject: Expression, ranges: list[Range], has_comma: bool) -> None:
        self.at = at
        self.subject = subject
        self.ranges = ranges
        self.has_comma = has_comma


class Member(Expression):
    def __init__(self, at: int, subject: Expression, name: str) -> None:
        self.at = at
        self.subject = subject
        self.name = name


class Paste(Expression):
    def __init__(self, at: int, left: Expression, right: Expression | None) -> None:
        self.at = at
        self.left = left
        self.right = right


class Statement(Node):
    """`first` is the place of its first token, and `head_end` that after the last one before its body."""

    first: int
    head_end: int
    end: int


class Fault(Statement):
    """Stands where the syntax broke down, and ends every body around it. Running it raises the problem."""

    def __init__(self, at: int, problem: Problem) -> None:
        self.at = at
        self.problem = problem


class Declaration(Statement):
    """A field or a template argument. `is_field` stands for the keyword `field`."""

    def __init__(self, at: int, name: str, type: TypeName, value: Expression | None, is_field: bool) -> None:
        self.at = at
        self.name = name
        self.type = type
        self.value = value
        self.is_field = is_field


class Assignment(Statement):
    def __init__(self, at: int, name: str, ranges: list[Range], value: Expression) -> None:
        self.at = at
        self.name = name
        self.ranges = ranges
        self.value = value


class Defvar(Statement):
    def __init__(self, at: int, name: str, value: Expression) -> None:
        self.at = at
        self.name = name
        self.value = value


class Assert(Statement):
    def __init__(self, at: int, condition: Expression, message: Expression) -> None:
        self.at = at
        self.condition = condition
        self.message = message


class Dump(Statement):
    def __init__(self, at: int, message: Expression) -> None:
        self.at = at
        self.message = message


class _WithParameters(Statement):
    def __init__(
        self,
        at: int,
        name: str,
        parameters: list[Declaration],
        parents: list[Reference],
        body: list[Statement],
    ) -> None:
        self.at = at
        self.name = name
        self.parameters = parameters
        self.parents = parents
        self.body = body


class Class(_WithParameters):
    pass


class Multiclass(_WithParameters):
    pass


class Def(Statement):
    def __init__(
        self, at: int, name: Expression | None, parents: list[Reference], body: list[Statement]
    ) -> None:
        self.at = at
        self.name = name
        self.parents = parents
        self.body = body


class Defm(Statement):
    def __init__(self, at: int, name: Expression | None, parents: list[Reference]) -> None:
        self.at = at
        self.name = name
        self.parents = parents


class Defset(Statement):
    def __init__(self, at: int, name: str, type: TypeName, body: list[Statement]) -> None:
        self.at = at
        self.name = name
        self.type = type
        self.body = body


class Deftype(Statement):
    def __init__(self, at: int, name: str, type: TypeName) -> None:
        self.at = at
        self.name = name
        self.type = type


class Foreach(Statement):
    """A single range with no end and no braces may be a list."""

    def __init__(
        self, at: int, name: str, ranges: list[Range], has_braces: bool, body: list[Statement]
    ) -> None:
        self.at = at
        self.name = name
        self.ranges = ranges
        self.has_braces = has_braces
        self.body = body


class If(Statement):
    def __init__(
        self, at: int, condition: Expression, then: list[Statement], otherwise: list[Statement]
    ) -> None:
        self.at = at
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


class Let(Statement):
    def __init__(
        self, at: int, assignments: list[Assignment], body: list[Statement], has_braces: bool
    ) -> None:
        self.at = at
        self.assignments = assignments
        self.body = body
        self.has_braces = has_braces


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
