"""Moves work to where it is done less often.

The source is expected to have had this done. What is left comes from legalization, such as the reciprocal of
a divisor that a loop does not change, and from inlining.
"""

from __future__ import annotations

from wavesmith.compiler.generic.builder import split_address
from wavesmith.compiler.generic.nodes import Block, Function, Node
from wavesmith.compiler.machine.target import Machine

# Each may cost a register for the length of the loop, or of the kernel.
_MOST_INVARIANTS, _MOST_ARGUMENTS = 24, 8


def _move(nodes: list[Node], source: Block, target: Block) -> None:
    moved = set(nodes)
    source.nodes = [node for node in source.nodes if node not in moved]
    target.nodes[-1:-1] = nodes


def hoist_invariants(function: Function, machine: Machine) -> None:
    """Inner loops first, and only from the blocks that run in every round."""
    room = dict.fromkeys(function.blocks, _MOST_INVARIANTS)
    for loop in function.loops:
        before = loop.before
        for block in function.blocks[loop.header.index : loop.header.last + 1]:
            if block.last < loop.header.last or block.loop is not loop:
                continue
            chosen = []
            for node in block.nodes:
                opcode = machine.opcodes[node.op]
                is_invariant = all(arg.is_floating or arg.block.index <= before.index for arg in node.args)
                if room[before] and is_invariant and opcode.is_pure and node.op != "G_LANE_COPY":
                    node.block = before
                    chosen.append(node)
                    room[before] -= not opcode.is_free
            if chosen:
                _move(chosen, block, before)


def hoist_argument_loads(function: Function) -> None:
    """Small hidden arguments are then read together with the others, behind one wait."""
    entry, room = function.blocks[0], _MOST_ARGUMENTS
    for block in function.blocks[1:]:
        for node in [each for each in block.nodes if each.op == "G_LOAD" and each.value.size <= 4]:
            base, offset = split_address(address := node.args[0])
            is_argument = base is not None and base.value == "kernarg_segment_ptr" and node.value.is_plain
            if room and is_argument and 0 <= offset <= function.kernel.kernarg_size - node.value.size:
                room -= 1
                for each in (address, node):
                    if each.block is not entry:
                        _move([each], each.block, entry)
                        each.block = entry
