"""Checks that a function is well formed: types, edges, and that each value is defined before its uses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.compiler.generic.nodes import Block, Function, Node, Unsupported

if TYPE_CHECKING:
    from wavesmith.compiler.machine.target import Machine

_SUCCESSORS = {"G_BR": 1, "G_BRCOND": 2, "G_RETURN": 0}


def _malformed(node: Node, machine: Machine, fault: str) -> Unsupported:
    return Unsupported(f"{machine.spelling(node.op)} is malformed: {fault}", node.line)


def check_types(node: Node, machine: Machine) -> None:
    if fault := machine.opcodes[node.op].fault_in(node):
        raise _malformed(node, machine, fault)


def check_flow(function: Function, machine: Machine, dominators: dict[Block, Block]) -> None:
    """`dominators` has each block's immediate dominator, and the blocks are in an order that respects it."""
    spans = _spans(function.blocks, dominators)
    defined: set[Node] = set()

    def reaches(value: Node, block: Block) -> bool:
        if value not in defined:
            return value.is_floating
        start, size = spans[value.block]
        return start <= spans[block][0] < start + size

    for block in function.blocks:
        for node in (*block.phis, *block.nodes):
            if node.op != "G_PHI" and not all(reaches(arg, block) for arg in node.args):
                raise _malformed(node, machine, "an operand is not defined on every path to it")
            if _SUCCESSORS.get(node.op) != (len(block.successors) if node is block.nodes[-1] else None):
                raise _malformed(node, machine, "a block ends with its one branch or return")
            defined.add(node)
    for block in function.blocks:
        for phi in block.phis:
            if len(phi.args) != len(block.predecessors) or not all(
                map(reaches, phi.args, block.predecessors)
            ):
                raise Unsupported("a phi needs, for each edge, a value that is defined there", phi.line)


def _spans(blocks: list[Block], dominators: dict[Block, Block]) -> dict[Block, tuple[int, int]]:
    """Where each block's subtree starts in a walk of the dominator tree, and its size."""
    sizes = dict.fromkeys(blocks, 1)
    for block in reversed(blocks[1:]):
        sizes[dominators[block]] += sizes[block]
    spans, next_free = {blocks[0]: (0, len(blocks))}, {blocks[0]: 1}
    for block in blocks[1:]:
        start = next_free[dominators[block]]
        next_free[dominators[block]] += sizes[block]
        spans[block], next_free[block] = (start, sizes[block]), start + 1
    return spans
