"""The pass itself. A node is legal if a pattern selects it whatever its operands are.

Afterwards integers are computed in 32 or 64 bits, the only vectors are the pairs that packed instructions
take, and no phi or lane copy carries a vector or a condition.
"""

from __future__ import annotations

from wavesmith.compiler.generic.nodes import Block, Function, Node, Unsupported
from wavesmith.compiler.generic.types import CONDITION, NE, S1, S16, S32, Type, scalar
from wavesmith.compiler.legalizing import conversions, division, floats, integers, memory, shapes, vectors
from wavesmith.compiler.legalizing.lowering import LOWERINGS, NORMALIZERS, Lowerer
from wavesmith.compiler.machine.target import VECTOR_UNIT, Machine

# Importing these registers their lowerings.
__all__ = ["Legalizer", "conversions", "division", "floats", "integers", "legalize", "memory", "shapes"]

_EXTENSIONS = {"any": "G_ANYEXT", "zero": "G_ZEXT", "sign": "G_SEXT"}


def legalize(function: Function, machine: Machine) -> None:
    for block in function.blocks:
        for position, phi in enumerate(block.phis):
            if phi.type.count or phi.type is S1:
                block.phis[position] = _carry_as_scalar(function, phi)
    Legalizer(function, machine).run()


def _carry_as_scalar(function: Function, phi: Node) -> Node:
    """A lane mask would have to be merged lane by lane on every edge, which a VGPR does by itself."""
    is_condition = phi.type is S1
    type = S32 if is_condition else scalar(phi.type.bits)

    def converted(value: Node, edge: Block) -> Node:
        node = Node("G_ZEXT" if is_condition else "G_BITCAST", type, [value], line=phi.line)
        edge.nodes.insert(-1, node)
        return node

    carrier = Node("G_PHI", type, list(map(converted, phi.args, phi.block.predecessors)), line=phi.line)
    carrier.block, carrier.divergent = phi.block, phi.divergent
    if is_condition:
        phi.op, phi.args = "G_ICMP", [function.constant(CONDITION, NE), carrier, function.constant(S32, 0)]
    else:
        phi.op, phi.args = "G_BITCAST", [carrier]
    phi.block.nodes.insert(0, phi)
    return carrier


class Legalizer(Lowerer):
    def transform(self, node: Node) -> Node | None:
        args = node.args
        if node.type.count or (args and args[0].type.count):
            return vectors.split(self, node)
        if normalize := NORMALIZERS.get(node.op):
            return normalize(self, node)
        units = self.machine.units(node)
        if units & VECTOR_UNIT or (units and (not node.divergent or node.type is S1)):
            return None
        lower = LOWERINGS.get(node.op)
        return (lower and lower(self, node)) or self._widened(node)

    def _widened(self, node: Node) -> Node:
        opcode = self._opcodes[node.op]
        narrow = (
            node.type
            if opcode.source is None or opcode.widening != "float"
            else node.args[opcode.source].type
        )
        if opcode.widening == "float" and narrow is S16:
            return self._through(node, narrow, S32, "G_FPEXT", "G_FPTRUNC", node.flags)
        if opcode.widening in _EXTENSIONS and narrow.bits % 32:
            return self._through(
                node, narrow, scalar(32 * narrow.words), _EXTENSIONS[opcode.widening], "G_TRUNC"
            )
        types = " and ".join(dict.fromkeys(str(each.type) for each in (node, *node.args) if each.type.bits))
        name, gpu = self.machine.spelling(node.op), self.machine.gpu.name
        raise Unsupported(f"{name}{f' of {types}' if types else ''} is not supported on {gpu}")

    def _through(self, node: Node, narrow: Type, wide: Type, up: str, down: str, flags: int = 0) -> Node:
        args = [self.cast(up, wide, arg) if arg.type is narrow else arg for arg in node.args]
        if node.type is not narrow or self._opcodes[node.op].source == 0:
            return self.build(node.op, node.type, args, None, flags)
        return self.cast(down, narrow, self.build(node.op, wide, args, None, flags))
