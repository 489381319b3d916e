"""Wraps in a loop each instruction that needs scalars where the lanes disagree, as on a buffer's descriptor.

Each round takes the first active lane's values, and serves all the lanes that share them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.compiler.generic.builder import Builder
from wavesmith.compiler.generic.nodes import Function, Node
from wavesmith.compiler.generic.types import EQ, S1

if TYPE_CHECKING:
    from wavesmith.compiler.machine.target import Machine


def serve_lanes_in_turn(function: Function, machine: Machine) -> bool:
    """If it made any loop it says so, and the blocks must be arranged and analysed again."""

    def disputed(node: Node) -> list[int]:
        return [at for at in machine.opcodes[node.op].scalar_sources if node.args[at].divergent]

    blocks = [block for block in function.blocks if any(map(disputed, block.nodes))]
    builder = Builder(function, machine)
    for block in blocks:
        nodes, successors = block.nodes, block.successors
        builder.block, block.nodes, block.successors = block, [], []
        for node in nodes:
            if positions := disputed(node):
                _loop_around(builder, node, positions)
            else:
                builder.keep(node)
        builder.block.successors = successors
        for successor in successors:
            successor.predecessors[successor.predecessors.index(block)] = builder.block
    return bool(blocks)


def _loop_around(b: Builder, node: Node, positions: list[int]) -> None:
    header, body, latch, after = (b.function.new_block() for _ in range(4))
    b.line, args = node.line, node.args.copy()
    b.jump(header)
    b.block, is_served = header, b.constant(S1, 1)
    for position in positions:
        words = [b.word(args[position], index) for index in range(args[position].type.words)]
        chosen = [b.op("G_AMDGPU_READFIRSTLANE", word) for word in words]
        for pair in zip(words, chosen, strict=True):
            is_served = b.op("G_AND", b.compare(EQ, *pair), is_served)
        args[position] = b.merge(chosen)
    b.jump(body, latch, condition=is_served)
    b.block = body
    served = b.build(node.op, node.type, args, node.value, node.flags)
    b.jump(latch)
    b.block = latch
    if node.type.bits:
        node.forward = b.phi(node.type, [b.undefined(node.type), served])
    b.jump(after, header, condition=is_served)
    b.block = after
