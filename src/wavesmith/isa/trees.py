"""Reads the trees that patterns and combine rules match: expands fragments, and infers and checks types.

A tree that cannot match raises `BadTree`, and the caller says which record it came from.
"""

from __future__ import annotations

import functools
import itertools
import re
from typing import Any, NamedTuple

from wavesmith.tablegen import Dag, Record, Records

_VALUE_TYPE = re.compile(r"(?:v(\d+))?(i|f|bf)(\d+)")
_MOST_ALTERNATIVES = 1000
_SPECIAL_TYPES = {"untyped": "void", "predicate": "condition"}

# A type's name in the machine IR, and whether it is an "integer" or a "float". Either may be empty.
Typing = tuple[str, str]
UNKNOWN: Typing = "", ""


class BadTree(Exception):
    pass


class Tree(NamedTuple):
    """With no `op` it matches any node, and with no `args` any operands.

    `value` is a constant's number, or a float's text. With no `op`, it is a complex pattern's method and
    whether that always matches.
    """

    op: str = ""
    type: Typing = UNKNOWN
    name: str = ""
    value: Any = None
    tests: tuple[tuple[str, tuple[Any, ...]], ...] = ()
    args: tuple[Tree, ...] = ()

    def walk(self) -> list[Tree]:
        return [self, *(each for arg in self.args for each in arg.walk())]


@functools.cache
def _typing(name: str) -> Typing:
    if name in _SPECIAL_TYPES:
        return _SPECIAL_TYPES[name], ""
    found = _VALUE_TYPE.fullmatch(name)
    if not found:
        raise BadTree(f"`{name}` is not a type of the machine IR")
    count, kind, bits = found.groups()
    return f"<{count} x s{bits}>" if count else f"s{bits}", "integer" if kind == "i" else "float"


def typing_of(type: Record) -> Typing:
    """A variable's name starts with `$`."""
    return ("$" + type.name, type["Kind"]) if type.is_a("TypeVariable") else _typing(type.name)


def _joined(first: Typing, second: Typing) -> Typing:
    for one, other in zip(first, second, strict=True):
        if one and other and one != other:
            raise BadTree(f"one value would be both {one} and {other}")
    return first[0] or second[0], first[1] or second[1]


class TreeReader:
    def __init__(self, records: Records) -> None:
        self.signatures = {
            opcode.name: [typing_of(type) for type in (opcode["ResultType"], *opcode["SourceTypes"])]
            for opcode in records.instances("GenericInstruction")
        }

    def read(self, value: Any, name: str | None, bound: dict[str, list[Tree]]) -> list[Tree]:
        """The alternatives for one operand. `bound` has those of the enclosing fragment's operands."""
        if name in bound:
            given = self.read(value, None, {})[0].type
            return [tree._replace(type=_joined(tree.type, given)) for tree in bound[name]]
        if isinstance(value, Dag):
            trees = self.applied(value.operator, [self.read(arg, each, bound) for arg, each in value])
        elif isinstance(value, int):
            trees = [Tree("G_CONSTANT", value=value)]
        elif value is None:
            trees = [Tree()]
        else:
            trees = self.applied(value, [])
        return [tree._replace(name=name) for tree in trees] if name else trees

    def applied(self, operator: Any, args: list[list[Tree]]) -> list[Tree]:
        if not isinstance(operator, Record):
            raise BadTree(f"`{operator}` cannot be matched")
        if operator.is_a("SDNode"):
            operator = operator["Opcode"]
        if operator.name in self.signatures:
            wanted = len(self.signatures[operator.name]) - 1
            if len(args) != wanted and not (operator["isVariadic"] and len(args) > wanted):
                raise BadTree(f"{operator.name} has {wanted} sources, not {len(args)}")
            combinations = list(itertools.islice(itertools.product(*args), _MOST_ALTERNATIVES + 1))
            if len(combinations) > _MOST_ALTERNATIVES:
                raise BadTree(f"it has over {_MOST_ALTERNATIVES} alternatives")
            return [Tree(operator.name, args=each) for each in combinations]
        if operator.is_a("PatFrags"):
            return self._expanded(operator, args)
        if operator.is_a("CondCode"):
            return [Tree("G_CONSTANT", ("condition", ""), value=operator["Value"])]
        if operator.is_a("FPImm"):
            if not re.fullmatch(r"-?(\d+\.?\d*(e[-+]?\d+)?|inf)", operator["Text"]):
                raise BadTree(f"`{operator['Text']}` is not a number")
            return [Tree("G_CONSTANT", ("", "float"), value=operator["Text"])]
        if len(args) > 1:
            raise BadTree(f"{operator.name} takes one operand")
        inner = args[0] if args else [Tree()]
        if operator.is_a("ValueType"):
            return [tree._replace(type=_joined(tree.type, _typing(operator.name))) for tree in inner]
        if operator.is_a("ComplexPattern") and not inner[0].op:
            return [inner[0]._replace(value=(operator["Method"], bool(operator["AlwaysMatches"])))]
        if operator.name == "node":
            return inner
        raise BadTree(f"`{operator.name}` cannot be matched here")

    def _expanded(self, fragment: Record, args: list[list[Tree]]) -> list[Tree]:
        names = fragment["Operands"].names
        if len(names) != len(args):
            raise BadTree(f"{fragment.name} has {len(names)} operands, not {len(args)}")
        bound = dict(zip(names, args, strict=True))
        tests = tuple((test["Method"], tuple(test["Arguments"])) for test in fragment["Tests"])
        trees = [tree for each in fragment["Fragments"] for tree in self.read(each, None, bound)]
        return [tree._replace(tests=tree.tests + tests) for tree in trees]

    def frozen(self, tree: Tree, checks_kinds: bool) -> tuple[Any, ...]:
        """As plain tuples, with the types that a matcher must test: those that no other implies."""
        return _Inference(self.signatures, checks_kinds).run(tree)


class _Cell:
    def __init__(self, typing: Typing) -> None:
        self.typing = typing
        self.parent: _Cell | None = None

    def root(self) -> _Cell:
        return self.parent.root() if self.parent else self

    def unite(self, other: _Cell) -> None:
        mine, theirs = self.root(), other.root()
        if mine is not theirs:
            mine.typing = _joined(mine.typing, theirs.typing)
            theirs.parent = mine


class _Inference:
    def __init__(self, signatures: dict[str, list[Typing]], checks_kinds: bool) -> None:
        self._signatures = signatures
        self._checks_kinds = checks_kinds
        self._named: dict[str, _Cell] = {}
        self._cells: list[_Cell | None] = []  # in the order of a walk; None where the type is implied

    def run(self, tree: Tree) -> tuple[Any, ...]:
        self._constrain(tree, _Cell(UNKNOWN), is_implied=False)
        self._cells.reverse()
        return self._freeze(tree)

    def _cell(self, typing: Typing) -> _Cell:
        name, kind = typing
        return _Cell(("" if name[:1] == "$" else name, kind if self._checks_kinds else ""))

    def _constrain(self, tree: Tree, cell: _Cell, is_implied: bool) -> None:
        self._cells.append(None if is_implied else cell)
        cell.unite(self._cell(tree.type))
        if tree.name:
            cell.unite(self._named.setdefault(tree.name, cell))
        if not tree.op:
            return
        result, *sources = self._signatures[tree.op]
        cell.unite(self._cell(result))
        variables = {result[0]: cell}
        for position, arg in enumerate(tree.args):
            typing = sources[min(position, len(sources) - 1)]
            is_variable = typing[0][0] == "$"
            known = variables.get(typing[0]) if is_variable else None
            variables[typing[0]] = known or self._cell(typing)
            self._constrain(arg, variables[typing[0]], is_implied=bool(known) or not is_variable)

    def _freeze(self, tree: Tree) -> tuple[Any, ...]:
        cell = self._cells.pop()
        type = cell.root().typing[0] if cell else ""
        return tree.op, type, tree.name, tree.value, tree.tests, tuple(map(self._freeze, tree.args))
