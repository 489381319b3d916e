"""The helpers of the rules for addresses and loads. Combines.td states each identity."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from wavesmith.compiler.combining.integers import constant_operand
from wavesmith.compiler.generic.known_bits import largest, trailing_zeros
from wavesmith.compiler.generic.nodes import CONSTANT, DISJOINT, NSW, NUW, Node
from wavesmith.compiler.generic.types import S32
from wavesmith.compiler.matching import helper

if TYPE_CHECKING:
    from wavesmith.compiler.combining.combiner import Combiner

_DEEPEST_PEELING = 7


class Peeled(NamedTuple):
    """A value is `constant` more than it would be with `rest + kept` at the end of the path."""

    path: list[tuple[Node, int]]  # from the inside out, each node with the operand that leads on
    rest: Node
    constant: int
    kept: int = 0

    def within(self, node: Node, position: int = 0, factor: int = 1) -> Peeled:
        return self._replace(path=[*self.path, (node, position)], constant=self.constant * factor)


def _never_wraps(node: Node, promise: int, most: int) -> bool:
    return not promise or bool(node.flags & promise) or most <= node.type.mask >> (promise == NSW)


def _peeled(node: Node, promise: int, depth: int = 0) -> Peeled | None:
    """`promise` is the kind of overflow that must not happen, because an extension is waiting above."""
    if depth > _DEEPEST_PEELING or node.type.count:
        return None
    if node.op in ("G_ZEXT", "G_SEXT"):
        is_unsigned = node.op == "G_ZEXT"
        inner = None if promise else _peeled(node.args[0], NUW if is_unsigned else NSW, depth + 1)
        return inner and inner.within(node)
    if node.op in ("G_ADD", "G_OR"):
        return _peeled_sum(node, promise, depth)
    constant = constant_operand(node, "G_SHL", "G_MUL")
    if constant is None or (node.op == "G_SHL" and constant >= node.type.bits):
        return None
    factor = 1 << constant if node.op == "G_SHL" else constant
    most = largest(node.args[0]) * factor
    if promise == NSW and most <= node.type.mask >> 1:
        promise = NUW
    # What is left of a signed product may overflow though the whole did not.
    if promise == NSW or not _never_wraps(node, promise, most):
        return None
    inner = _peeled(node.args[0], promise, depth + 1)
    return inner and inner.within(node, 0, factor)


def _peeled_sum(node: Node, promise: int, depth: int) -> Peeled | None:
    (first, second), constant = map(largest, node.args), constant_operand(node, node.op)
    if node.op == "G_OR":
        if first & second and not node.flags & DISJOINT:
            return None
    elif not _never_wraps(node, promise, first + second):
        # The part of the constant that only fills in zeros carries nothing.
        low = constant and constant % (1 << min(trailing_zeros(node.args[0]), node.type.bits - 1))
        return Peeled([], node.args[0], low, constant - low) if constant and low else None
    if constant is not None:
        return Peeled([], node.args[0], constant if promise == NUW else node.type.signed(constant))
    # Only between numbers with no sign is a part of a sum sure to be no larger than the whole.
    if promise == NSW and first + second > node.type.mask >> 1:
        return None
    for position, arg in enumerate(node.args):
        if inner := _peeled(arg, promise and NUW, depth + 1):
            return inner.within(node, position)
    return None


@helper
def match_ptr_add_constant_last(b: Combiner, node: Node) -> tuple[int, Peeled] | None:
    if node.args[1].op == CONSTANT:
        found = _peeled(node.args[0], 0)
        return found and (0, found)
    for position, arg in enumerate(node.args):
        if (constant := constant_operand(arg, "G_PTR_ADD")) is not None:
            return position, Peeled([], arg.args[0], constant)
    found = _peeled(node.args[1], 0)
    return found and (1, found)


@helper
def apply_ptr_add_constant_last(b: Combiner, node: Node, found: tuple[int, Peeled]) -> Node:
    outermost, (path, rest, constant, kept) = found
    rest = b.op("G_ADD", rest, kept) if kept else rest
    for step, position in path:
        args = step.args.copy()
        args[position] = rest
        rest = b.build("G_ADD" if step.op == "G_OR" else step.op, step.type, args)
    return b.op("G_PTR_ADD", b.op("G_PTR_ADD", node.args[1 - outermost], rest), constant)


@helper
def match_extending_load(b: Combiner, node: Node) -> Node | None:
    load, width = node.args
    is_whole = load.op == "G_ZEXTLOAD" and 8 * load.value.size == width.value
    return load if is_whole and load.uses <= 1 and load.value.is_plain else None


@helper
def apply_extending_load(b: Combiner, node: Node, load: Node) -> Node:
    return b.place_after(load, Node("G_SEXTLOAD", S32, load.args.copy(), load.value, line=load.line))
