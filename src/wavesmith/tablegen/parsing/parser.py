"""Tokens to statements. Needs no meaning of any name, so a tree can be had without evaluating it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from wavesmith.tablegen.parsing import syntax
from wavesmith.tablegen.parsing.lexer import END, TokenStream
from wavesmith.tablegen.parsing.value_parser import BODY_STARTS, ValueParser
from wavesmith.tablegen.problems import Problem

_MULTICLASS_STATEMENTS = ("assert", "def", "defm", "defvar", "dump", "foreach", "if", "let")
_DEFINITIONS = frozenset({"class", "def", "defm", "multiclass"})

_S = TypeVar("_S", bound=syntax.Statement)


def parse(stream: TokenStream) -> Iterator[syntax.Statement]:
    """The top-level statements, one at a time, so that the tree of a large input need not be kept.

    Bad syntax becomes a `Fault` in the tree, so that the faults of the statements before it come first.
    Parsing then goes on at the next definition.
    """
    parser = _Parser(stream)
    while parser.tokens[parser.at] != END:
        first = parser.at
        yield parser.or_fault(parser.statement)
        if parser.has_failed:
            rest = range(max(parser.at, first + 1), len(parser.tokens))
            following = next((at for at in rest if parser.tokens[at] in _DEFINITIONS), None)
            if following is None:
                return
            parser.at, parser.has_failed = following, False


class _Parser(ValueParser):
    """Each statement's method starts after its keyword."""

    def __init__(self, stream: TokenStream) -> None:
        super().__init__(stream)
        self._head_ends: list[int] = []
        self.has_failed = False

    def or_fault(self, read: Callable[[], syntax.Statement]) -> syntax.Statement:
        first, depth = self.at, len(self._head_ends)
        try:
            return read()
        except Problem as problem:
            fault = syntax.Fault(first, problem)
        except RecursionError:
            fault = syntax.Fault(first, Problem("this is nested too deeply", self.at))
        self.has_failed = True
        del self._head_ends[depth:]
        return self._placed(fault, first)

    def _until_brace(self, read: Callable[[], syntax.Statement]) -> list[syntax.Statement]:
        body = []
        while not (self.has_failed or self.accept("}")):
            body.append(self.or_fault(read))
        return body

    def statement(self) -> syntax.Statement:
        method = _STATEMENTS.get(self.tokens[self.at])
        if method is None:
            raise self.unexpected("a statement such as 'class', 'def' or 'let'")
        self.at += 1
        self._head_ends.append(0)
        first = self.at - 1
        return self._placed(method(self), first, self._head_ends.pop())

    def _placed(self, node: _S, first: int, head_end: int = 0) -> _S:
        node.first, node.head_end, node.end = first, head_end or self.at, self.at
        return node

    def _end_head(self) -> None:
        self._head_ends[-1] = self._head_ends[-1] or self.at

    def _block(self) -> list[syntax.Statement]:
        self._end_head()
        if not self.accept("{"):
            return [self.or_fault(self.statement)]
        opening = self.at - 1

        def member() -> syntax.Statement:
            if self.tokens[self.at] not in _STATEMENTS:
                raise self.unexpected("a statement or '}'").note("the block starts here", opening)
            return self.statement()

        return self._until_brace(member)

    def _parameters(self) -> list[syntax.Declaration]:
        if not self.accept("<"):
            return []
        parameters = [self._declaration()]
        while self.accept(","):
            parameters.append(self._declaration())
        self.expect(">", "at the end of the template arguments")
        return parameters

    def _declaration(self) -> syntax.Declaration:
        first, is_field = self.at, self.accept("field")
        type_name = self.type_name()
        at, name = self.at, self.identifier("a name after the type")
        value = self.value() if self.accept("=") else None
        return self._placed(syntax.Declaration(at, name, type_name, value, is_field), first)

    def _parents(self) -> list[syntax.Reference]:
        if not self.accept(":"):
            return []
        parents = [self.reference()]
        while self.accept(","):
            parents.append(self.reference())
        return parents

    def _record_body(self) -> list[syntax.Statement]:
        self._end_head()
        if self.accept(";"):
            return []
        self.expect("{", "or ';' after the record's name and classes")
        body = self._until_brace(self._record_member)
        self._refuse_semicolon()
        return body

    def _record_member(self) -> syntax.Statement:
        if self.tokens[self.at] in ("assert", "defvar", "dump"):
            return self.statement()
        member = self._assignment("{", "}") if self.accept("let") else self._declaration()
        self.expect(";", "after the field")
        return member

    def _multiclass_member(self) -> syntax.Statement:
        if self.tokens[self.at] not in _MULTICLASS_STATEMENTS:
            raise self.unexpected(f"one of {', '.join(_MULTICLASS_STATEMENTS)} in the multiclass")
        return self.statement()

    def _refuse_semicolon(self) -> None:
        if self.tokens[self.at] == ";" and not self.has_failed:
            raise Problem("a body in braces takes no ';' after it", self.at)

    def _assignment(self, opener: str, closer: str) -> syntax.Assignment:
        at, name = self.at, self.identifier("a field name after 'let'")
        ranges = self.ranges(closer) if self.accept(opener) else []
        self.expect("=", "after the field's name")
        return self._placed(syntax.Assignment(at, name, ranges, self.value()), at)

    def _record_name(self) -> syntax.Expression | None:
        return None if self.tokens[self.at] in BODY_STARTS else self.value(is_name=True)

    def _name_and_equals(self, keyword: str) -> tuple[int, str]:
        at, name = self.at, self.identifier(f"a name after '{keyword}'")
        self.expect("=", f"after '{name}'")
        return at, name

    def _last_value(self) -> syntax.Expression:
        value = self.value()
        self.expect(";", "at the end of the statement")
        return value

    def class_(self) -> syntax.Class:
        at, name = self.at, self.identifier("a name after 'class'")
        return syntax.Class(at, name, self._parameters(), self._parents(), self._record_body())

    def multiclass(self) -> syntax.Multiclass:
        at, name = self.at, self.identifier("a name after 'multiclass'")
        result = syntax.Multiclass(at, name, self._parameters(), self._parents(), [])
        self._end_head()
        if result.parents and self.accept(";"):
            return result
        self.expect("{", "to start the multiclass")
        result.body = [self.or_fault(self._multiclass_member), *self._until_brace(self._multiclass_member)]
        self._refuse_semicolon()
        return result

    def def_(self) -> syntax.Def:
        at = self.at if self.tokens[self.at] in self._identifiers else self.at - 1
        return syntax.Def(at, self._record_name(), self._parents(), self._record_body())

    def defm(self) -> syntax.Defm:
        result = syntax.Defm(self.at - 1, self._record_name(), self._parents())
        if not result.parents:
            raise self.unexpected("':' and a multiclass")
        self.expect(";", "at the end of the defm")
        return result

    def defset(self) -> syntax.Defset:
        type_name = self.type_name()
        at, name = self._name_and_equals("defset")
        if self.tokens[self.at] != "{":
            raise self.unexpected("'{' to start the defset")
        return syntax.Defset(at, name, type_name, self._block())

    def deftype(self) -> syntax.Deftype:
        result = syntax.Deftype(*self._name_and_equals("deftype"), self.type_name())
        self.expect(";", "at the end of the statement")
        return result

    def defvar(self) -> syntax.Defvar:
        return syntax.Defvar(*self._name_and_equals("defvar"), self._last_value())

    def assert_(self) -> syntax.Assert:
        at, condition = self.at, self.value()
        self.expect(",", "and a message after the condition")
        return syntax.Assert(at, condition, self._last_value())

    def dump(self) -> syntax.Dump:
        return syntax.Dump(self.at - 1, self._last_value())

    def foreach(self) -> syntax.Foreach:
        at, name = self._name_and_equals("foreach")
        has_braces = self.accept("{")
        ranges = self.ranges("}") if has_braces else [self.range()]
        self.expect("in", "after the values of the foreach")
        return syntax.Foreach(at, name, ranges, has_braces, self._block())

    def if_(self) -> syntax.If:
        at, condition = self.at - 1, self.value()
        self.expect("then", "after the condition")
        return syntax.If(at, condition, self._block(), self._block() if self.accept("else") else [])

    def let(self) -> syntax.Let:
        at, assignments = self.at - 1, [self._assignment("<", ">")]
        while self.accept(","):
            assignments.append(self._assignment("<", ">"))
        self.expect("in", "after the values of the let")
        has_braces = self.tokens[self.at] == "{"
        return syntax.Let(at, assignments, self._block(), has_braces)


_STATEMENTS: dict[str, Callable[[_Parser], syntax.Statement]] = {
    "assert": _Parser.assert_,
    "class": _Parser.class_,
    "def": _Parser.def_,
    "defm": _Parser.defm,
    "defset": _Parser.defset,
    "deftype": _Parser.deftype,
    "defvar": _Parser.defvar,
    "dump": _Parser.dump,
    "foreach": _Parser.foreach,
    "if": _Parser.if_,
    "let": _Parser.let,
    "multiclass": _Parser.multiclass,
}
