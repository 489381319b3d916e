"""What the index knows of the source: its statements, the symbols that they define, and each use of one.

Places are token numbers (see `tablegen.source`). A span runs from `first` up to, and not with, `end`.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from wavesmith.tablegen.values import Def

NOWHERE = -1

Span = tuple[int, int]


class Role(IntEnum):
    """What a token does with its symbol."""

    DEFINITION = 0
    REDECLARATION = 1  # of a field that the record already has, or of a class that was declared ahead
    ASSIGNMENT = 2
    VALUE = 3
    MEMBER = 4  # a field after a dot
    PARENT = 5
    CALL = 6  # `Class<...>` as a value
    TYPE = 7
    NAMED_ARGUMENT = 8
    DAG_OPERATOR = 9
    DAG_OPERAND = 10  # with a `$name`
    DAG_ARGUMENT = 11  # without one
    LOOKUP = 12  # a `!cast` that finds a record by its name

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


READS = frozenset({Role.VALUE, Role.MEMBER, Role.DAG_OPERATOR, Role.DAG_OPERAND, Role.DAG_ARGUMENT})


class Symbol(NamedTuple):
    """`kind` is class, multiclass, record, field, argument, variable or type.

    A field is one symbol from its first declaration down through all that derive from there. `owner` names
    the class, multiclass or def of a field or argument. A local symbol is in scope from `at` to `until`.
    """

    number: int
    kind: str
    name: str
    at: int
    owner: str = ""
    type: str = ""
    until: int = NOWHERE

    @property
    def full_name(self) -> str:
        return f"{self.owner}{'.' if self.kind == 'field' else ':'}{self.name}" if self.owner else self.name


class Use(NamedTuple):
    at: int
    symbol: int
    role: Role


class Item(NamedTuple):
    """A part of a statement. `kind` is argument, field, let, defvar or check; a `let` may name `bits`."""

    kind: str
    name: str
    at: int
    first: int
    end: int
    bits: tuple[int, ...] = ()
    has_value: bool = True


class Parent(NamedTuple):
    """A class or multiclass after a colon. `arguments` has the symbol and the range of each one given."""

    name: str
    at: int
    end: int
    is_class: bool
    arguments: tuple[tuple[int, int, int], ...]


class Statement(NamedTuple):
    """A statement. `kind` is its keyword, and `outer` the number of the one around it.

    `name` is as it was written, which for a `def` or `defm` may be an expression, or nothing.
    """

    number: int
    kind: str
    name: str
    at: int
    first: int
    head_end: int
    end: int
    outer: int
    parents: tuple[Parent, ...]
    items: tuple[Item, ...]

    @property
    def title(self) -> str:
        return f"{self.kind} {self.name}".rstrip()

    def defines(self, record: Def) -> bool:
        """A name may start with a `Class<...>`, whose record then shares its place with the `def`."""
        is_call = record.is_anonymous and "<" in self.name
        return self.kind == "def" and self.at == record.trail[0] and not is_call


def is_plain(type_name: str) -> bool:
    """A value of such a type can hold no record."""
    return type_name in ("bit", "int", "string") or type_name.startswith("bits<")
