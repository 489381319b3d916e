"""The pass itself. A node is legal if a pattern selects it whatever its operands are.

Afterwards integers are computed in 32 or 64 bits, the only vectors are the pairs that packed instructions
take, and no phi or lane copy carries a vector or a condition.
"""

from __future__ import annotations

from wavesmith.compiler.flow.shaping import remove_trivial_phis
from wavesmith.compiler.generic.builder import sweep
from wavesmith.compiler.generic.nodes import Function, Node, Unsupported
from wavesmith.compiler.generic.types import CONDITION, NE, S1, S16, S32, Type, scalar
from wavesmith.compiler.legalizing import conversions, division, floats, integers, memory, shapes, vectors
from wavesmith.compiler.legalizing.lowering import LOWERINGS, NORMALIZERS, Lowerer
from wavesmith.compiler.limits import MOST_NODES_ADDED
from wavesmith.compiler.machine.target import VECTOR_UNIT, Machine

# Importing these registers their lowerings.
__all__ = ["Legalizer", "conversions", "division", "floats", "integers", "legalize", "memory", "shapes"]

_EXTENSIONS = {"any": "G_ANYEXT", "zero": "G_ZEXT", "sign": "G_SEXT"}


def legalize(function: Function, machine: Machine) -> None:
    is_any_split = False
    for block in function.blocks:
        phis, block.phis = block.phis, []
        for phi in phis:
            if _is_made_by_elements(phi):
                block.phis += _carry_as_elements(function, phi)
                is_any_split = True
            else:
                block.phis.append(
                    _carry_as_scalar(function, phi) if phi.type.count or phi.type is S1 else phi
                )
    Legalizer(function, machine).run()
    if is_any_split:
        remove_trivial_phis(function)
        sweep(function, machine)


def _is_made_by_elements(phi: Node) -> bool:
    """Such a vector is an array, most of whose elements an edge leaves as they are.

    Into and out of a loop it stays whole, so that its registers need not be gathered again.
    """
    if any(not arg.is_floating and arg.block.loop is not phi.block.loop for arg in phi.args):
        return False
    return phi.type.element.bits in (32, 64) and any(
        arg.op == "G_INSERT_VECTOR_ELT"
        or (arg.op == "G_BUILD_VECTOR" and not all(each.is_floating for each in arg.args))
        for arg in phi.args
    )


def _carrier(phi: Node, op: str, type: Type, *operands: Node) -> Node:
    """A phi of what the operation makes, on each edge, of this one's value there."""
    values = [Node(op, type, [value, *operands], line=phi.line) for value in phi.args]
    for value, edge in zip(values, phi.block.predecessors, strict=True):
        edge.nodes.insert(-1, value)
    carrier = Node("G_PHI", type, values, line=phi.line)
    carrier.block, carrier.divergent = phi.block, phi.divergent
    return carrier


def _carry_as_elements(function: Function, phi: Node) -> list[Node]:
    indices = (function.constant(S32, index) for index in range(phi.type.count))
    carriers = [_carrier(phi, "G_EXTRACT_VECTOR_ELT", phi.type.element, index) for index in indices]
    phi.op, phi.args = "G_BUILD_VECTOR", carriers.copy()
    phi.block.nodes.insert(0, phi)
    return carriers


def _carry_as_scalar(function: Function, phi: Node) -> Node:
    """A lane mask would have to be merged lane by lane on every edge, which a VGPR does by itself."""
    if phi.type is S1:
        carrier = _carrier(phi, "G_ZEXT", S32)
        phi.op, phi.args = "G_ICMP", [function.constant(CONDITION, NE), carrier, function.constant(S32, 0)]
    else:
        carrier = _carrier(phi, "G_BITCAST", scalar(phi.type.bits))
        phi.op, phi.args = "G_BITCAST", [carrier]
    phi.block.nodes.insert(0, phi)
    return carrier


class Legalizer(Lowerer):
    def __init__(self, function: Function, machine: Machine) -> None:
        super().__init__(function, machine)
        self._room = MOST_NODES_ADDED + 40 * sum(len(block.nodes) for block in function.blocks)

    def transform(self, node: Node) -> Node | None:
        args = node.args
        self._room -= 1
        if self._room < 0:
            raise Unsupported(f"the kernel's operations expand into over {MOST_NODES_ADDED:,} instructions")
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
