"""Makes nodes, folding constants and sharing equal values as it goes; and the pass that rewrites them all.

A rewrite visits each node once, after its operands. The nodes that it makes are transformed as they are
made, so one visit leaves nothing more to do, and a pass takes time in proportion to the function.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wavesmith.compiler.generic.folding import FOLDERS
from wavesmith.compiler.generic.nodes import CONSTANT, UNDEF, Block, Function, Node, Unsupported
from wavesmith.compiler.generic.types import (
    CONDITION,
    INTEGER,
    S1,
    S32,
    S64,
    VOID,
    Type,
    float_bits,
    scalar,
    swapped,
)

if TYPE_CHECKING:
    from wavesmith.compiler.machine.target import Machine

# A Python number stands for a constant of the type of the node beside it.
Operand = Node | int | float


class Builder:
    def __init__(self, function: Function, machine: Machine) -> None:
        self.function = function
        self.machine = machine
        self.constant = function.constant
        self.undefined = function.undefined
        self.block = function.blocks[0]
        self.line = function.line
        self._opcodes = machine.opcodes
        self._knows_uniformity = function.knows_uniformity
        self._available: dict[tuple[Any, ...], Node] = {}

    def build(self, op: str, type: Type, args: list[Node], value: Any = None, flags: int = 0) -> Node:
        for arg in args:
            arg.uses += 1
        return self.add(Node(op, type, args, value, flags, self.line))

    def add(self, node: Node) -> Node:
        """Append the node to the block, or return what stands for it."""
        op, args = node.op, node.args
        opcode = self._opcodes[op]
        node.block = self.block
        if args and args[0].op == CONSTANT and (folded := self._fold_or_order(node, opcode.is_commutative)):
            return folded
        if self._knows_uniformity:
            # The first test settles most nodes, and spares a call.
            is_plain = args and args[0].divergent and opcode.is_pure and not opcode.is_uniform
            node.divergent = True if is_plain else opcode.diverges(node)
        key = None
        if opcode.is_pure:
            key = (op, node.type, node.value, *args)
            equal = self._available.get(key)
            if equal is None and opcode.is_commutative:
                equal = self._available.get((op, node.type, None, args[1], args[0], *args[2:]))
            # A flag is a promise, which only the node that made it may rely on.
            if (
                equal is not None
                and not equal.flags & ~node.flags
                and equal.block.reaches_with_values(self.block)
            ):
                for arg in args:
                    arg.uses -= 1
                return equal
        replacement = self.transform(node)
        if replacement is not None:
            return replacement
        if key is not None:
            self._available[key] = node
        self.block.nodes.append(node)
        return node

    def transform(self, node: Node) -> Node | None:
        """What a pass does: build and return a replacement, or None to keep the node."""
        return None

    def _fold_or_order(self, node: Node, is_commutative: bool) -> Node | None:
        """Constants go last, so that rules need look for them in one place only."""
        args = node.args
        if all(arg.op == CONSTANT for arg in args):
            folder = None if node.type.count else FOLDERS.get(node.op)
            bits = folder(node.type, *args) if folder else None
            return None if bits is None else self.constant(node.type, bits)
        if is_commutative:
            args[0], args[1] = args[1], args[0]
        elif args[0].type is CONDITION and args[1].op == CONSTANT:
            args[:] = self.constant(CONDITION, swapped(args[0].value)), args[2], args[1]
        return None

    def number(self, type: Type, number: Operand) -> Node:
        if isinstance(number, Node):
            return number
        element = type.element
        node = self.constant(element, number if isinstance(number, int) else float_bits(number, element.bits))
        return self.build("G_BUILD_VECTOR", type, [node] * type.count) if type.count else node

    def _alike(self, operands: tuple[Operand, ...]) -> list[Node]:
        for model in operands:
            if isinstance(model, Node):
                return [
                    each if isinstance(each, Node) else self.number(model.type, each) for each in operands
                ]
        raise ValueError("one operand must give the type")

    def op(self, op: str, *operands: Operand, flags: int = 0) -> Node:
        """An operation whose operands and result have one type."""
        args = self._alike(operands)
        return self.build(op, args[0].type, args, None, flags)

    def cast(self, op: str, type: Type, source: Node, flags: int = 0) -> Node:
        return self.build(op, type, [source], None, flags)

    def shift(self, op: str, source: Node, amount: Node | int, flags: int = 0) -> Node:
        """A scalar's amount is always 32 bits wide."""
        if source.type.count:
            return self.op(op, source, amount, flags=flags)
        if amount == 0:
            return source
        amount = self.constant(S32, amount) if isinstance(amount, int) else self.resize(amount, S32)
        return self.build(op, source.type, [source, amount], None, flags)

    def compare(self, condition: int, a: Operand, b: Operand, *, flags: int = 0) -> Node:
        first, second = self._alike((a, b))
        op = "G_ICMP" if condition & INTEGER else "G_FCMP"
        args = [self.constant(CONDITION, condition), first, second]
        return self.build(op, first.type.with_element(S1), args, None, flags)

    def select(self, condition: Node, chosen: Operand, otherwise: Operand, *, flags: int = 0) -> Node:
        args = self._alike((chosen, otherwise))
        return self.build("G_SELECT", args[0].type, [condition, *args], None, flags)

    def invert(self, source: Node) -> Node:
        return self.op("G_XOR", source, -1)

    def resize(self, source: Node, type: Type, extension: str = "G_ZEXT") -> Node:
        if source.type is type:
            return source
        return self.cast(extension if type.bits > source.type.bits else "G_TRUNC", type, source)

    def bitcast(self, source: Node, type: Type) -> Node:
        if source.op == "G_BITCAST":
            source = source.args[0]
        return source if source.type is type else self.cast("G_BITCAST", type, source)

    def word(self, source: Node, index: int) -> Node:
        """One dword of a wider value."""
        if source.op == "G_MERGE_VALUES":
            return source.args[index]
        if source.op == UNDEF:
            return self.undefined(S32)
        if source.type is S32:
            return source
        return self.build("G_EXTRACT", S32, [source, self.constant(S32, index)])

    def halves(self, source: Node) -> tuple[Node, Node]:
        return self.word(source, 0), self.word(source, 1)

    def merge(self, words: list[Node]) -> Node:
        return words[0] if len(words) == 1 else self.build("G_MERGE_VALUES", scalar(32 * len(words)), words)

    def pair(self, low: Operand, high: Operand) -> Node:
        return self.build("G_MERGE_VALUES", S64, [self.number(S32, low), self.number(S32, high)])

    def offset(self, address: Node, distance: int) -> Node:
        if not distance:
            return address
        if address.op == "G_PTR_ADD" and address.args[1].op == CONSTANT:
            return self.offset(address.args[0], distance + address.args[1].value & address.type.mask)
        return self.op("G_PTR_ADD", address, distance)

    def jump(self, *targets: Block, condition: Node | None = None) -> None:
        """Ends the block, with two targets if there is a condition."""
        if condition is None or targets[0] is targets[1]:
            self.build("G_BR", VOID, [])
            targets = targets[:1]
        else:
            self.build("G_BRCOND", VOID, [condition])
        for target in targets:
            self.block.link(target)

    def elements(self, source: Node) -> list[Node]:
        indices = (self.constant(S32, index) for index in range(source.type.count))
        return [self.build("G_EXTRACT_VECTOR_ELT", source.type.element, [source, index]) for index in indices]

    def phi(self, type: Type, args: list[Node]) -> Node:
        node = Node("G_PHI", type, args, line=self.line)
        node.block = self.block
        self.block.phis.append(node)
        return node

    def keep(self, node: Node) -> None:
        """Moves a node to the end of the block as it is."""
        node.block = self.block
        self.block.nodes.append(node)


class Rewriter(Builder):
    """A pass. Subclasses give `transform`."""

    def __init__(self, function: Function, machine: Machine) -> None:
        super().__init__(function, machine)
        self._followers: dict[Node, list[Node]] = {}

    def run(self) -> None:
        try:
            for block in self.function.blocks:
                self.block = block
                nodes, block.nodes = block.nodes, []
                self._visit(nodes)
        except Unsupported as refusal:
            refusal.line = refusal.line or self.line
            raise
        for block in {node.block for node in self._followers}:
            block.nodes = [each for node in block.nodes for each in (node, *self._followers.get(node, ()))]
        sweep(self.function, self.machine)

    def _visit(self, nodes: list[Node]) -> None:
        add = self.add
        for node in nodes:
            args = node.args
            for arg in args:
                if arg.forward is not None:
                    node.args = [each.resolved() for each in args]
                    break
            self.line = node.line
            replacement = add(node)
            if replacement is not node:
                node.forward = replacement
                replacement.uses += node.uses

    def place_after(self, earlier: Node, node: Node) -> Node:
        """For a node that cannot move from where `earlier` is, such as another form of a load."""
        node.block, node.divergent = earlier.block, earlier.divergent
        self._followers.setdefault(earlier, []).append(node)
        return node


def sweep(function: Function, machine: Machine) -> None:
    """Follow replacements, drop what nothing needs, and count uses."""
    opcodes = machine.opcodes
    needed = []
    for block in function.blocks:
        for node in block.phis:
            node.uses = 0
        for node in block.nodes:
            if opcodes[node.op].is_needed(node):
                node.uses = 1
                needed.append(node)
            else:
                node.uses = 0
    roots = len(needed)
    for node in needed:
        args = node.args
        for arg in args:
            if arg.forward is not None:
                args = node.args = [each.resolved() for each in args]
                break
        for arg in args:
            if not arg.uses:
                needed.append(arg)
            arg.uses += 1
    for block in function.blocks:
        block.phis = [node for node in block.phis if node.uses]
        block.nodes = [node for node in block.nodes if node.uses]
    for node in needed[:roots]:
        node.uses -= 1


def split_address(address: Node) -> tuple[Node | None, int]:
    """A base, if there is one, and the signed constant that is added to it."""
    if address.op == CONSTANT:
        return None, address.value
    if address.op == "G_PTR_ADD" and address.args[1].op == CONSTANT:
        return address.args[0], address.type.signed(address.args[1].value)
    return address, 0
