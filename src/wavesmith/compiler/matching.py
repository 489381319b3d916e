"""Turns the frozen trees of patterns and rules into Python functions, one for each opcode that is met.

The description only ever names things. Its text reaches the generated source as numbers, or not at all.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from wavesmith.compiler.generic.nodes import CONSTANT, FLAGS, Node
from wavesmith.compiler.generic.opcodes import Opcode
from wavesmith.compiler.generic.types import MANTISSA_BITS, float_bits, type_named
from wavesmith.diagnostics import DescriptionError, did_you_mean

Helper = TypeVar("Helper", bound=Callable[..., Any])
# From a node and the pass to what the first alternative that matched gave, or None.
Matcher = Callable[[Node, Any], Any]
_HELPERS: dict[str, Callable[..., Any]] = {}


def helper(function: Helper) -> Helper:
    """Lets the description name this function."""
    _HELPERS[function.__name__] = function
    return function


def helper_named(name: str, place: str) -> Callable[..., Any]:
    if name not in _HELPERS:
        raise DescriptionError(f"{place}: there is no helper `{name}`{did_you_mean(name, _HELPERS)}")
    return _HELPERS[name]


class Tree(NamedTuple):
    """See isa/trees.py."""

    op: str
    type: str
    name: str
    value: Any
    tests: tuple[tuple[str, tuple[Any, ...]], ...]
    args: tuple[Tree, ...]


def thaw(frozen: tuple[Any, ...]) -> Tree:
    op, type, name, value, tests, args = frozen
    return Tree(op, type, name, value, tests, tuple(map(thaw, args)))


def is_float(node: Node, number: float) -> bool:
    bits = node.type.bits
    return node.op == CONSTANT and bits in MANTISSA_BITS and node.value == float_bits(number, bits)


def _nameless(tree: Tree) -> Tree:
    return tree._replace(name="", type="", args=tuple(map(_nameless, tree.args)))


def _commuted(tree: Tree, opcodes: Mapping[str, Opcode], repeated: set[str]) -> Iterator[Tree]:
    for args in itertools.product(*(list(_commuted(arg, opcodes, repeated)) for arg in tree.args)):
        yield tree._replace(args=args)
        # The builder puts constants last.
        if len(args) > 1 and opcodes[tree.op].is_commutative and args[1].op != CONSTANT:
            has_repeat = any(name in repeated for arg in args[:2] for name in _names(arg))
            if has_repeat or _nameless(args[0]) != _nameless(args[1]):
                yield tree._replace(args=(args[1], args[0], *args[2:]))


def _names(tree: Tree) -> list[str]:
    return [tree.name] * bool(tree.name) + [name for arg in tree.args for name in _names(arg)]


class MatcherWriter:
    """Gathers the alternatives for one root, in the order in which they are to be tried."""

    def __init__(self, opcodes: Mapping[str, Opcode]) -> None:
        self._opcodes = opcodes
        self._lines = ["def match(n0, context):"]
        self._scope: dict[str, Any] = {"is_float": is_float}
        self._conditions: list[str] = []
        self._late: list[str] = []  # calls, which are made once the shape is known to fit
        self._bound: dict[str, str] = {}
        self._count = 0
        self._place = ""

    def constant(self, value: Any) -> str:
        """How the source refers to any object."""
        name = f"k{len(self._scope)}"
        self._scope[name] = value
        return name

    def add(
        self,
        tree: Tree,
        place: str,
        outcome: Callable[[dict[str, str]], str],
        calls: list[tuple[str, list[str], str]] | None = None,
        folds_shared: bool = True,
    ) -> None:
        """`outcome` writes the expression to return, from the variables that hold the named operands."""
        names = _names(tree)
        self._place = place
        for variant in _commuted(tree, self._opcodes, {name for name in names if names.count(name) > 1}):
            self._conditions, self._late, self._bound, self._count = [], [], {}, 0
            self._test(variant, "n0", folds_shared)
            for method, operands, found in calls or ():
                call = self._call(method, [self._bound[each] for each in operands])
                if found:
                    self._bound[found] = f"found{len(self._late)}"
                    call = f"({self._bound[found]} := {call}) is not None"
                self._late.append(call)
            condition = " and ".join(self._conditions + self._late) or "True"
            self._lines.append(f" if {condition}: return {outcome(self._bound)}")

    def _call(self, method: str, arguments: list[str]) -> str:
        return f"{self.constant(helper_named(method, self._place))}({', '.join(['context', *arguments])})"

    def _test(self, tree: Tree, node: str, folds_shared: bool) -> None:
        add = self._conditions.append
        if tree.op and node != "n0":
            add(f"{node}.op == {self.constant(tree.op)}")
            if tree.args and not self._opcodes[tree.op].is_pure:
                raise DescriptionError(f"{self._place}: {tree.op} cannot be folded into its user")
            if tree.args and not folds_shared:
                add(f"{node}.uses == 1 and {node}.in_vector == n0.in_vector")
                add(f"{node}.block.loop is n0.block.loop")
        if tree.type:
            add(f"{node}.type is {self.constant(type_named(tree.type))}")
        if tree.op and isinstance(tree.value, str):
            add(f"is_float({node}, {self.constant(float(tree.value))})")
        elif tree.op and tree.value is not None:
            add(f"{node}.value == {int(tree.value)} & {node}.type.mask")
        for method, arguments in tree.tests:
            if method == "has_flags":
                add(f"not {sum(FLAGS[name] for name in arguments)} & ~{node}.flags")
            else:
                self._late.append(self._call(method, [node, *(str(int(each)) for each in arguments)]))
        self._bind(tree, node)
        if tree.args and self._opcodes[tree.op].is_variadic:
            add(f"len({node}.args) == {len(tree.args)}")
        for position, arg in enumerate(tree.args):
            inner = f"{node}.args[{position}]"
            if arg.op:
                self._count += 1
                add(f"(n{self._count} := {inner})")
                inner = f"n{self._count}"
            self._test(arg, inner, folds_shared)

    def _bind(self, tree: Tree, node: str) -> None:
        if not tree.op and tree.value:
            variable = f"operand{len(self._late)}"
            self._late.append(f"({variable} := {self._call(tree.value[0], [node])}) is not None")
            node = variable
        if tree.name in self._bound:
            (self._late if "operand" in node else self._conditions).append(
                f"{node} == {self._bound[tree.name]}"
            )
        elif tree.name:
            self._bound[tree.name] = node

    def finish(self) -> Matcher:
        exec("\n".join([*self._lines, " return None"]), self._scope)
        matcher: Matcher = self._scope["match"]
        return matcher
