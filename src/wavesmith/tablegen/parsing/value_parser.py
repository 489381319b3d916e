"""Tokens to the syntax of types and values. `parser` adds the statements."""

from __future__ import annotations

import re

from wavesmith.integers import wrapped
from wavesmith.tablegen.parsing import syntax
from wavesmith.tablegen.parsing.lexer import BROKEN, END, TokenStream
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.source import STRING, readable

_TYPE_WORDS = frozenset({"bit", "bits", "code", "dag", "int", "list", "string"})
KEYWORDS = _TYPE_WORDS | {
    *("assert", "class", "def", "defm", "defset", "deftype", "defvar", "dump", "else", "false", "field"),
    *("foreach", "if", "in", "let", "multiclass", "then", "true"),
}
_IDENTIFIER = re.compile(r"(?!0x[0-9a-fA-F]|0b[01])\d*[A-Za-z_]\w*", re.ASCII)
_INTEGER = re.compile(r"0x[0-9a-fA-F]+|0b[01]+|[-+]?\d+", re.ASCII)
_STRING = re.compile(STRING)
_ESCAPES = {"\\": "\\", "'": "'", '"': '"', "t": "\t", "n": "\n"}
_SUFFIXES = frozenset("{[.#")
_DAG_OPERATOR_STARTS = frozenset({"?", "[", "!cast", "!getdagop"})
BODY_STARTS = frozenset(":;{")


def is_identifier(word: str) -> bool:
    return word not in KEYWORDS and _IDENTIFIER.fullmatch(word) is not None


def _value_and_width(literal: str, at: int) -> tuple[int, int]:
    base = {"0x": 16, "0b": 2}.get(literal[:2], 10)
    value = int(literal, base) if base != 10 or len(literal) < 100 else 1 << 64
    if not -(1 << 63) <= value < 1 << 64:
        raise Problem("this number does not fit in 64 bits", at)
    return wrapped(value), len(literal) - 2 if base == 2 else 0


def _argument_name(node: syntax.Expression) -> str | None:
    """What stands before `=` names the argument, with or without quotes."""
    if isinstance(node, syntax.Name):
        return node.name
    return node.value if isinstance(node, syntax.Text) else None


class ValueParser:
    def __init__(self, stream: TokenStream) -> None:
        self.tokens = stream.tokens
        self.at = 0
        self._fault = stream.fault
        self._identifiers = frozenset(filter(is_identifier, set(stream.tokens)))
        self._numbers: dict[str, tuple[int, int]] = {}

    def unexpected(self, wanted: str) -> Problem:
        token = self.tokens[self.at]
        if token == BROKEN:
            return Problem(self._fault, self.at)
        if token[0] == '"' and not _STRING.fullmatch(token):
            return Problem("this string is not closed on its line", self.at)
        if token.startswith("[{") and not token.endswith("}]"):
            return Problem("this code block is never closed", self.at)
        if len(token) == 1 and not (token.isascii() and token.isprintable()):
            return Problem(f"expected {wanted}, found the byte {ord(token):#04x}", self.at)
        if token[0] >= "\x80":
            return Problem(f"expected {wanted}, found '{token}' (U+{ord(readable(token)[0]):04X})", self.at)
        found = "the end of the input" if token == END else f"'{token[:40]}'"
        return Problem(f"expected {wanted}, found {found}", self.at)

    def accept(self, token: str) -> bool:
        if self.tokens[self.at] == token:
            self.at += 1
            return True
        return False

    def expect(self, token: str, where: str) -> None:
        if self.tokens[self.at] != token:
            raise self.unexpected(f"'{token}' {where}")
        self.at += 1

    def identifier(self, wanted: str) -> str:
        token = self.tokens[self.at]
        if token not in self._identifiers:
            raise self.unexpected(wanted)
        self.at += 1
        return token

    def type_name(self) -> syntax.TypeName:
        at = self.at
        name = self.tokens[at]
        if name not in _TYPE_WORDS:
            return syntax.TypeName(at, self.identifier("a type"))
        self.at += 1
        if name not in ("bits", "list"):
            return syntax.TypeName(at, name)
        self.expect("<", f"after '{name}'")
        if name == "bits":
            result = syntax.TypeName(at, name, width=self._number("a number of bits").value)
        else:
            result = syntax.TypeName(at, name, element=self.type_name())
        self.expect(">", "at the end of the type")
        return result

    def value(self, is_name: bool = False) -> syntax.Expression:
        """In a name, `{` starts the record's body and unknown words stand for themselves."""
        tokens, at = self.tokens, self.at
        token = tokens[at]
        result: syntax.Expression
        if token not in self._identifiers:
            result = self._simple_value(token)
        elif tokens[at + 1] == "<":
            result = self.reference()
        else:
            self.at = at + 1
            result = syntax.Name(at, token, is_name)
        while (token := tokens[self.at]) in _SUFFIXES:
            if token == "{" and is_name:
                break
            at = self.at
            self.at += 1
            if token == ".":
                result = syntax.Member(at + 1, result, self.identifier("a field name after '.'"))
            elif token == "#":
                result = syntax.Paste(at, result, None if tokens[at + 1] in BODY_STARTS else self.value(True))
            elif token == "{":
                result = syntax.BitSelection(at, result, self.ranges("}"))
            else:
                result = self._slice(at, result)
        return result

    def _simple_value(self, token: str) -> syntax.Expression:
        at, first = self.at, token[0]
        if first == '"':
            return self._string()
        if first == "(":
            return self._dag()
        if first == "!" and len(token) > 1:
            return self._bang()
        if token == "[":
            return self._list()
        if token == "{":
            self.at += 1
            items = [] if self.tokens[self.at] == "}" else self._values()
            self.expect("}", "at the end of the bits")
            return syntax.BitsLiteral(at, items)
        if token in ("true", "false"):
            self.at += 1
            return syntax.Number(at, int(token == "true"))
        if token == "?":
            self.at += 1
            return syntax.Question(at)
        if first == "[" and token.endswith("}]"):
            self.at += 1
            return syntax.Text(at, token[2:-2], is_code=True)
        return self._number("a value")

    def _number(self, wanted: str) -> syntax.Number:
        at = self.at
        token = self.tokens[at]
        known = self._numbers.get(token)
        if known is None:
            if not _INTEGER.fullmatch(token):
                raise self.unexpected(wanted)
            known = self._numbers[token] = _value_and_width(token, at)
        self.at += 1
        return syntax.Number(at, *known)

    def _string(self) -> syntax.Text:
        at, text = self.at, ""
        while (token := self.tokens[self.at])[0] == '"':
            if token[1:].endswith('"') and "\\" not in token:
                text += token[1:-1]
            elif _STRING.fullmatch(token):
                text += re.sub(r"\\(.)", self._unescaped, token[1:-1])
            else:
                raise self.unexpected("a string")
            self.at += 1
        return syntax.Text(at, text)

    def _unescaped(self, escape: re.Match[str]) -> str:
        if escape[1] not in _ESCAPES:
            raise Problem(f"unknown escape '{escape[0]}'; there are \\\\, \\', \\\", \\t and \\n", self.at)
        return _ESCAPES[escape[1]]

    def _values(self) -> list[syntax.Expression]:
        items = [self.value()]
        while self.accept(",") and self.tokens[self.at] != "]":
            items.append(self.value())
        return items

    def _list(self) -> syntax.ListLiteral:
        at = self.at
        self.at += 1
        items = [] if self.tokens[self.at] == "]" else self._values()
        self.expect("]", "at the end of the list")
        return syntax.ListLiteral(at, items, self._type_in_angles(), self.at)

    def _type_in_angles(self) -> syntax.TypeName | None:
        if not self.accept("<"):
            return None
        result = self.type_name()
        self.expect(">", "after the type")
        return result

    def _dag(self) -> syntax.DagLiteral:
        tokens, at = self.tokens, self.at
        self.at += 1
        if tokens[self.at] not in self._identifiers and tokens[self.at] not in _DAG_OPERATOR_STARTS:
            raise self.unexpected("the dag's operator")
        dag = syntax.DagLiteral(at, self.value(), self._dag_name() if self.accept(":") else None, [], [])
        more = tokens[self.at] != ")"
        while more:
            if tokens[self.at][0] == "$":
                dag.args.append(syntax.Question(self.at))
                dag.names.append(self._dag_name())
            else:
                dag.args.append(self.value())
                dag.names.append(self._dag_name() if self.accept(":") else None)
            more = self.accept(",")
        self.expect(")", "at the end of the dag")
        return dag

    def _dag_name(self) -> str:
        token = self.tokens[self.at]
        if token[0] != "$" or not token[1:].isidentifier():
            raise self.unexpected("a name such as '$x'")
        self.at += 1
        return token[1:]

    def _bang(self) -> syntax.Bang:
        at = self.at
        name = self.tokens[at]
        self.at += 1
        type_name = self._type_in_angles()
        self.expect("(", f"after {name}")
        operands = []
        if name == "!cond":
            while self.tokens[self.at] != ")":
                operands.append(self.value())
                self.expect(":", "after a test of !cond")
                operands.append(self.value())
                if not self.accept(","):
                    break
        elif name != "!instances" or self.tokens[self.at] != ")":
            operands = self._values()
        self.expect(")", f"at the end of {name}")
        return syntax.Bang(at, name[1:], type_name, operands, self.at)

    def reference(self) -> syntax.Reference:
        at, name = self.at, self.identifier("the name of a class")
        arguments = self._arguments() if self.accept("<") and not self.accept(">") else []
        return syntax.Reference(at, name, arguments, self.at)

    def _arguments(self) -> list[syntax.Argument]:
        tokens, arguments = self.tokens, []
        while True:
            at, name = self.at, None
            value = self.value()
            if tokens[self.at] == "=" and (name := _argument_name(value)) is not None:
                self.at += 1
                value = self.value()
            arguments.append(syntax.Argument(at, name, value, self.at))
            if tokens[self.at] != ",":
                self.expect(">", "or ',' after a template argument")
                return arguments
            self.at += 1

    def range(self) -> syntax.Range:
        at, first = self.at, self.value()
        token = self.tokens[self.at]
        if token in ("...", "-"):
            self.at += 1
            return syntax.Range(at, first, self.value())
        if token[0] in "+-0123456789" and _INTEGER.fullmatch(token):
            # In `7-0` the hyphen was taken for a sign.
            last = self._number("the end of the range")
            if last.value > 0:
                raise Problem("expected '...' or ',' before this number", last.at)
            return syntax.Range(at, first, syntax.Number(last.at, -last.value))
        return syntax.Range(at, first, None)

    def ranges(self, closer: str) -> list[syntax.Range]:
        result = [self.range()]
        while self.accept(","):
            result.append(self.range())
        self.expect(closer, "at the end of the range list")
        return result

    def _slice(self, at: int, subject: syntax.Expression) -> syntax.Slice:
        result = syntax.Slice(at, subject, [self.range()], has_comma=False)
        while self.accept(","):
            result.has_comma = True
            if self.tokens[self.at] != "]":
                result.ranges.append(self.range())
        self.expect("]", "at the end of the slice")
        return result
