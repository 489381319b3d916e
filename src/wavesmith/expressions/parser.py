"""Turns an expression's text into a function of the scope, once for each distinct text."""

from __future__ import annotations

import re
import struct
from operator import itemgetter

from wavesmith.expressions.values import (
    BINARY,
    SPECIFIERS,
    UNARY,
    Deferred,
    ExpressionError,
    Operation,
    Scope,
    Specified,
)
from wavesmith.integers import wrapped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.expressions.values import Operator

    Node = Callable[[Scope], int | Deferred]

_MOST_OPERATORS = 400
_DEEPEST_NESTING = 100
_MOST_REMEMBERED = 200_000

# How many arguments each function takes; None is any number.
_FUNCTIONS = {"max": None, "or": None, "alignto": 2, "extrasgprs": 3, "totalnumvgprs": 2, "occupancy": 7}
_CLOSERS = {"(": ")", "[": "]"}
_CHARACTER_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}

_TOKEN = r"""(?ax)\s*(?:
    (?P<real>(?:\d+\.\d*|\.\d+(?![\w$.@?])|\.\d+(?=[eE]))(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+\b)
  | (?P<number>\d\w*)
  | (?P<name>[A-Za-z_.$][\w.$?]*|"[^"]+")
  | (?P<specifier>@[\w@]*)
  | (?P<character>'(?:\\.|[^\\])')
  | (?P<mark><<|>>|<=|>=|==|!=|<>|&&|\|\||\S|$))"""


class Expression:
    """`run(scope)` gives the value, and reads only the symbols in `names`."""

    __slots__ = ("is_real", "names", "run")

    def __init__(self, run: Node, names: tuple[str, ...] = (), is_real: bool = False) -> None:
        self.run = run
        self.names = names
        self.is_real = is_real


_compiled: dict[str, Expression] = {}


def compile_expression(text: str) -> Expression:
    """Compile a text that must be exactly one expression."""
    expression = _compiled.get(text)
    if expression is None:
        if len(_compiled) > _MOST_REMEMBERED:
            _compiled.clear()
        expression = _compiled[text] = _compile(text)
    return expression


def _compile(text: str) -> Expression:
    if text.isascii():
        is_plain = text.isdigit() or (text.startswith("0x") and text.isalnum())
        if is_plain and (number := _integer(text, 0)) is not None:
            return Expression(_constant(number))
        if text.isidentifier():
            return Expression(itemgetter(text), (text,))
    parser = _Parser(text, 0)
    expression = parser.expression()
    if parser.token:
        raise ExpressionError(f"unexpected `{parser.token}` after the expression", parser.start)
    return expression


def compile_prefix(text: str, start: int = 0) -> tuple[Expression, int]:
    """The longest expression that begins at `start`, and the offset of the token after it."""
    parser = _Parser(text, start)
    return parser.expression(), parser.start


class _Parser:
    __slots__ = ("end", "kind", "names", "operators", "saw_real", "scan", "start", "text", "token")

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.scan = re.compile(_TOKEN).match
        self.end = start
        self.names: list[str] = []
        self.operators = 0
        self.saw_real = False
        self.advance()

    def advance(self) -> None:
        match = self.scan(self.text, self.end)
        assert match and match.lastgroup
        self.kind = match.lastgroup
        self.token = match[self.kind]
        self.start, self.end = match.span(self.kind)

    def expression(self) -> Expression:
        run = self.binary(1, 0)
        return Expression(run, tuple(self.names), self.saw_real and not self.operators)

    def binary(self, weakest: int, depth: int) -> Node:
        left = self.primary(depth)
        while self.kind == "mark" and self.token in BINARY:
            precedence, operator = BINARY[self.token]
            if precedence < weakest:
                break
            offset = self.start
            self.operators += 1
            if self.operators > _MOST_OPERATORS:
                raise ExpressionError(f"an expression may have at most {_MOST_OPERATORS} operators", offset)
            self.advance()
            left = _binary(operator, left, self.binary(precedence + 1, depth), offset)
        return left

    def primary(self, depth: int) -> Node:
        kind, token, offset = self.kind, self.token, self.start
        if depth > _DEEPEST_NESTING:
            raise ExpressionError(f"an expression may nest at most {_DEEPEST_NESTING} deep", offset)
        self.advance()
        if kind == "name":
            if token in _FUNCTIONS and self.token == "(":
                return self.call(token, offset, depth + 1)
            return self.specified(self.symbol(token.strip('"')))
        if kind == "number":
            number = _integer(token, offset)
            return self.specified(self.symbol(token)) if number is None else _constant(number)
        if kind == "real":
            self.saw_real = True
            return _constant(int.from_bytes(struct.pack("<d", float(token)), "little"))
        if kind == "character":
            escaped = token[1] == "\\"
            return _constant(ord(_CHARACTER_ESCAPES.get(token[2], token[2]) if escaped else token[1]))
        if token in _CLOSERS:
            inner = self.binary(1, depth + 1)
            self.expect(_CLOSERS[token])
            return self.specified(inner)
        if token == "+":
            return self.primary(depth + 1)
        if token in UNARY:
            return _unary(UNARY[token], self.primary(depth + 1))
        found = f", not `{token}`" if token else ""
        raise ExpressionError(f"expected a number, a symbol or `(`{found}", offset)

    def symbol(self, name: str) -> Node:
        self.names.append(name)
        return itemgetter(name)

    def specified(self, value: Node) -> Node:
        if self.kind != "specifier":
            return value
        specifier, offset = self.token[1:].lower(), self.start
        if specifier not in SPECIFIERS:
            known = ", ".join(f"@{each}" for each in SPECIFIERS)
            raise ExpressionError(f"`{self.token}` is no relocation specifier; there are {known}", offset)
        self.advance()

        def run(scope: Scope) -> Deferred:
            address = value(scope)
            if isinstance(address, int):
                raise ExpressionError(f"`@{specifier}` applies to an address, but this is a number", offset)
            return Specified(address, specifier)

        return run

    def call(self, name: str, offset: int, depth: int) -> Node:
        arguments: list[Node] = []
        while not arguments or self.token == ",":
            self.advance()
            arguments.append(self.binary(1, depth))
        self.expect(")")
        if _FUNCTIONS[name] not in (None, len(arguments)):
            raise ExpressionError(f"`{name}` takes {_FUNCTIONS[name]} arguments", offset)

        def run(scope: Scope) -> int | Deferred:
            if name not in scope.functions:
                raise ExpressionError(f"`{name}` can be used only in a whole file", offset)
            values = [argument(scope) for argument in arguments]
            if not all(isinstance(value, int) for value in values):
                return Operation(scope.functions[name], values)
            try:
                return scope.functions[name](*values)
            except ZeroDivisionError:
                raise ExpressionError(f"`{name}` divides by zero", offset) from None

        return run

    def expect(self, mark: str) -> None:
        if self.token != mark:
            raise ExpressionError(f"expected `{mark}`", self.start)
        self.advance()


def _integer(token: str, offset: int) -> int | None:
    """The value of a token that starts with a digit, or None if it names a local label."""
    digits = token.lower().rstrip("l").removesuffix("u")
    if digits.isdigit():
        base = 8 if digits[0] == "0" else 10
    elif token[-1] in "bf" and token[:-1].isdigit() and (token[:2] != "0b" or len(token) == 2):
        return None
    elif digits[-1] == "h":
        digits, base = digits[:-1], 16
    else:
        base = 0
    try:
        value = int(digits.replace("_", "?"), base)
    except ValueError:
        hint = ": a leading 0 makes it octal" if base == 8 else ""
        raise ExpressionError(f"`{token[:80]}` is no valid number{hint}", offset) from None
    if value >> 64:
        raise ExpressionError(f"`{token[:80]}` does not fit in 64 bits", offset)
    return wrapped(value)


def _constant(value: int) -> Node:
    return lambda _: value


def _unary(operator: Operator, operand: Node) -> Node:
    def run(scope: Scope) -> int | Deferred:
        value = operand(scope)
        return operator(value) if type(value) is int else Operation(operator, (value,))

    return run


def _binary(operator: Operator, left: Node, right: Node, offset: int) -> Node:
    def run(scope: Scope) -> int | Deferred:
        first = left(scope)
        second = right(scope)
        if type(first) is not int or type(second) is not int:
            return Operation(operator, (first, second))
        try:
            return operator(first, second)
        except ZeroDivisionError:
            raise ExpressionError("division by zero", offset) from None

    return run
