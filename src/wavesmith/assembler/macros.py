"""Macros: their parameters, how the arguments of a use are told apart, and the text that results."""

from __future__ import annotations

import re

from wavesmith.assembler.places import Problem
from wavesmith.assembler.source import NAME, STRING
from wavesmith.diagnostics import did_you_mean
from wavesmith.expressions import ExpressionError, compile_prefix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.assembler.source import Source
    from wavesmith.expressions import Expression

    # Given in `.altmacro` mode, to work out a `%` argument.
    Calculator = Callable[[Expression], int]

_TOKEN = rf"\s+|{STRING}|'\\?.'|[\w.$?@]+|[=!<>]=|."
_OPERATORS = frozenset((*"+-~/*.=|^&!<>", "==", "!=", "<=", ">="))
# Arguments that need no more than splitting at their commas.
_SIMPLE = r"[\w.$+\-*\[\]:]+(?:, *[\w.$+\-*\[\]:]+)*"
_REFERENCE = r"\\([@+]|\(\)|[\w.$]*)"
_ALTERNATE_REFERENCE = r"\\([@+]|\(\))|\\([\w.$]*)&?|([\w.$]+)(&?)"


class Parameter:
    __slots__ = ("default", "is_required", "name", "takes_rest")

    def __init__(self, name: str, qualifier: str = "", default: str = "") -> None:
        self.name = name
        self.is_required = qualifier == "req"
        self.takes_rest = qualifier == "vararg"
        self.default = default


class Macro:
    """Also the body of a loop. Its `lines` start at line `first` of `source`."""

    def __init__(
        self, name: str, parameters: list[Parameter], lines: list[str], source: Source, first: int
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.lines = lines
        self.source = source
        self.first = first
        self.uses = self.open_uses = 0
        self._positions = {parameter.name: index for index, parameter in enumerate(parameters)}
        self._takes_rest = any(parameter.takes_rest for parameter in parameters)
        self._templates: dict[bool, str] = {}

    def template(self, is_alternate: bool) -> str:
        """The body for `str.format`. Its fields are `\\@`, `\\+` and then the arguments."""
        if is_alternate not in self._templates:
            fields = {"@": "{0}", "+": "{1}", "()": ""}
            fields |= {name: f"{{{index + 2}}}" for name, index in self._positions.items()}
            if not self.name:
                fields |= {} if self.parameters else {"@": "\\@"}

            def field(found: re.Match[str]) -> str:
                return fields.get(found[1], found[0])

            def alternate_field(found: re.Match[str]) -> str:
                return fields.get(found[1] or found[2] or found[3], found[0])

            body = "\n".join(self.lines).replace("{", "{{").replace("}", "}}")
            pattern, replace = (
                (_ALTERNATE_REFERENCE, alternate_field) if is_alternate else (_REFERENCE, field)
            )
            self._templates[is_alternate] = re.sub(pattern, replace, body)
        return self._templates[is_alternate]

    def bind(self, text: str, calculate: Calculator | None) -> list[str]:
        """The text of each parameter, in a use with these arguments."""
        if not self._takes_rest and re.fullmatch(_SIMPLE, text):
            values = text.replace(" ", "").split(",")
            if len(values) == len(self.parameters):
                return values
        if not self.parameters:
            return []
        values = self._given(text, calculate)
        for index, parameter in enumerate(self.parameters):
            if not values[index]:
                if parameter.is_required:
                    raise Problem(f"`{self.name}` needs a value for `{parameter.name}`")
                values[index] = parameter.default
        return [value.replace(_EMPTY, "") for value in values]

    def _given(self, text: str, calculate: Calculator | None) -> list[str]:
        values, position, index, has_named = [""] * len(self.parameters), 0, 0, False
        while position < len(text):
            if named := re.compile(rf"({NAME})\s*=(?!=)\s*").match(text, position):
                if named[1] not in self._positions:
                    hint = did_you_mean(named[1], self._positions)
                    raise Problem(f"`{self.name}` has no parameter `{named[1]}`{hint}", text, position)
                index, position, has_named = self._positions[named[1]], named.end(), True
            elif has_named:
                raise Problem("an argument without a name cannot follow one with a name", text, position)
            elif index == len(values):
                raise Problem(f"too many arguments: `{self.name}` takes {len(values)}", text, position)
            if self.parameters[index].takes_rest:
                values[index], position = text[position:], len(text)
            else:
                values[index], position = read_argument(text, position, calculate)
            index += 1
        return values


# Stands for `""` or `<>`, which are given and so do not bring in the default.
_EMPTY = "\0"


def read_argument(text: str, position: int, calculate: Calculator | None) -> tuple[str, int]:
    """One argument, and where the next starts. A blank ends it too, unless an operator is beside it."""
    if calculate and text.startswith("%", position):
        try:
            expression, end = compile_prefix(text, position + 1)
            value = str(calculate(expression))
        except ExpressionError as error:
            raise Problem(error.message, text, error.offset or position) from None
    elif calculate and (quoted := re.compile(r"<((?:!.|[^>!])*)>").match(text, position)):
        value, end = re.sub("!(.)", r"\1", quoted[1]) or _EMPTY, quoted.end()
    else:
        value, end = _tokens(text, position)
    separator = re.compile(r"\s*,?\s*").match(text, end)
    assert separator
    return value, separator.end()


def _tokens(text: str, position: int) -> tuple[str, int]:
    parts: list[str] = []
    depth, after_blank, after_operator = 0, False, False
    for found in re.compile(_TOKEN).finditer(text, position):
        token = found[0]
        if not depth:
            if token.isspace():
                after_blank = not after_operator
                continue
            after_operator = token in _OPERATORS
            if token == "," or (after_blank and not after_operator):
                return "".join(parts), found.start()
            after_blank = False
        depth = max(depth + (token == "(") - (token == ")"), 0)
        parts.append(token[1:-1] or _EMPTY if token[0] == '"' and len(token) > 1 else token)
    if depth:
        raise Problem("a `(` in this argument is not closed", text, position)
    return "".join(parts), len(text)


def read_arguments(text: str, calculate: Calculator | None) -> list[str]:
    """The values of an `.irp`."""
    values, position = [], 0
    while position < len(text):
        value, position = read_argument(text, position, calculate)
        values.append(value.replace(_EMPTY, ""))
    return values


def read_parameters(text: str) -> list[Parameter]:
    parameters: dict[str, Parameter] = {}
    position = 0
    while position < len(text):
        found = re.compile(rf"({NAME})\s*(?::\s*(\w*)\s*)?(?:(=)\s*|,?\s*)").match(text, position)
        if not found:
            raise Problem("expected the name of a parameter", text, position)
        name, qualifier = found[1], found[2]
        if qualifier not in (None, "req", "vararg"):
            raise Problem("a parameter can be `:req` or `:vararg`", text, found.start(2))
        if name in parameters:
            raise Problem(f"there are two parameters named `{name}`", text, position)
        if parameters and next(reversed(parameters.values())).takes_rest:
            raise Problem("no parameter can follow a `:vararg` one", text, position)
        default, position = read_argument(text, found.end(), None) if found[3] else ("", found.end())
        parameters[name] = Parameter(name, qualifier or "", default)
    return list(parameters.values())
