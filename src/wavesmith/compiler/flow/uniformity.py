"""Finds the values that lanes may disagree on, and then which register bank each value lives in."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from wavesmith.compiler.flow.frontiers import Frontiers
from wavesmith.compiler.flow.shaping import simplify
from wavesmith.compiler.flow.waterfall import serve_lanes_in_turn
from wavesmith.compiler.generic.builder import sweep
from wavesmith.compiler.generic.nodes import Function, Loop, Node
from wavesmith.compiler.generic.types import S1, S32, Type

if TYPE_CHECKING:
    from wavesmith.compiler.machine.target import Machine

# A value, and the node and position that use it outside a loop that defines it.
Escape = tuple[Node, Node, int]


def find_uniformity(function: Function, machine: Machine) -> None:
    if any(block.nodes[-1].args[0].is_floating for block in function.blocks if len(block.successors) == 2):
        simplify(function)
        sweep(function, machine)
    _analyse(function, machine)
    if serve_lanes_in_turn(function, machine):
        sweep(function, machine)
        simplify(function)
        sweep(function, machine)
        _analyse(function, machine)


def _analyse(function: Function, machine: Machine) -> None:
    opcodes = machine.opcodes
    users, escapes = _users(function)

    def spread(pending: list[Node]) -> None:
        while pending:
            node = pending.pop()
            if not node.divergent and not opcodes[node.op].is_uniform:
                node.divergent = True
                pending += users.get(node, ())

    sources = [node for node in function.all_nodes() if opcodes[node.op].diverges(node)]
    for node in function.all_nodes():
        node.divergent = False
    spread(sources)
    frontiers = Frontiers(function)
    frontiers.is_changed = len(function.blocks) > 1
    carried: list[Escape] = []
    while frontiers.is_changed:
        frontiers.is_changed = False
        for block in function.blocks:
            if block in frontiers.awaited and not (block.loop and block.loop.header is block):
                spread(block.phis.copy())
            frontiers.visit(block)
        for loop in [each for each in escapes if each.is_divergent]:
            spread([user for _, user, _ in escapes[loop]])
            carried += escapes.pop(loop)
            frontiers.is_changed = True
    _copy_for_each_lane(carried)
    function.knows_uniformity = True
    sweep(function, machine)


def _users(function: Function) -> tuple[dict[Node, list[Node]], dict[Loop, list[Escape]]]:
    users: dict[Node, list[Node]] = defaultdict(list)
    escapes: dict[Loop, list[Escape]] = defaultdict(list)
    for user in function.all_nodes():
        for position, value in enumerate(user.args):
            if not value.is_floating:
                users[value].append(user)
                loop = value.block.loop
                while loop is not None and not loop.holds(user.block):
                    escapes[loop].append((value, user, position))
                    loop = loop.outer
    return users, escapes


def _copy_for_each_lane(escapes: list[Escape]) -> None:
    """A lane that has left a loop needs the value from its own last round, which an SGPR would not keep.

    The copy also stops later passes from working the value out again, outside, from what it was made of.
    A lane mask leaves as a number, since each round's comparison clears the bits of the lanes that have left.
    """
    after: dict[Node, list[Node]] = {}
    before: dict[Node, list[Node]] = defaultdict(list)
    for value, user, position in dict.fromkeys(escapes):
        is_mask = value.type.element is S1
        if value not in after:
            widened = [_beside(value, "G_ZEXT", value.type.with_element(S32), value)] if is_mask else []
            source = widened[0] if is_mask else value
            after[value] = [*widened, _beside(value, "G_LANE_COPY", source.type, source)]
        copy = after[value][-1]
        if is_mask:
            reader = user.block.predecessors[position].nodes[-1] if user.op == "G_PHI" else user
            copy = _beside(reader, "G_TRUNC", value.type, copy)
            before[reader].append(copy)
        user.args[position] = copy
    for block in dict.fromkeys(node.block for node in (*after, *before)):
        first = [each for phi in block.phis for each in after.get(phi, ())]
        rest = [each for node in block.nodes for each in (*before.get(node, ()), node, *after.get(node, ()))]
        block.nodes = first + rest


def _beside(neighbour: Node, op: str, type: Type, source: Node) -> Node:
    node = Node(op, type, [source], line=neighbour.line)
    node.block, node.divergent = neighbour.block, True
    return node


def assign_banks(function: Function, machine: Machine) -> None:
    """A value is scalar if it is uniform, and the scalar unit can make it from scalar sources."""
    phis = [phi for block in function.blocks for phi in block.phis]
    needs_vector = machine.needs_vector
    for phi in phis:
        phi.in_vector = phi.divergent
    is_changed = True
    while is_changed:
        for block in function.blocks:
            for phi in block.phis:
                phi.in_vector |= any(arg.in_vector for arg in phi.args)
            for node in block.nodes:
                node.in_vector = needs_vector(node)
        is_changed = any(arg.in_vector for phi in phis if not phi.in_vector for arg in phi.args)
