"""Simplifies the graph of blocks, and puts it in the order that every later pass relies on.

In that order every edge goes forward, except the one from a loop's last block to its header. A header has
one edge from outside its loop. A block's descendants, and so a loop's blocks, follow it without a gap.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from wavesmith.compiler.generic.nodes import CONSTANT, UNDEF, Block, Function, Loop, Node
from wavesmith.compiler.generic.types import CONDITION, EQ, S1, S32, VOID

_Vertex = TypeVar("_Vertex")


def reverse_postorder(entry: _Vertex, successors: Callable[[_Vertex], list[_Vertex]]) -> list[_Vertex]:
    order, seen, stack = [], {entry}, [(entry, successors(entry).copy())]
    while stack:
        remaining = stack[-1][1]
        if not remaining:
            order.append(stack.pop()[0])
        elif (target := remaining.pop()) not in seen:
            seen.add(target)
            stack.append((target, successors(target).copy()))
    order.reverse()
    return order


def drop_unreachable(function: Function) -> None:
    """Leaves the blocks in reverse postorder."""
    order = reverse_postorder(function.blocks[0], lambda block: block.successors)
    reached = set(order)
    for block in function.blocks:
        for successor in () if block in reached else block.successors:
            if successor in reached:
                successor.forget_predecessor(block)
    function.blocks = order
    for index, block in enumerate(order):
        block.index = index


def find_dominators(order: list[Block]) -> dict[Block, Block]:
    """Cooper, Harvey and Kennedy's iteration, over blocks whose `index` is a reverse postorder."""
    dominators = {order[0]: order[0]}
    is_changed = True
    while is_changed:
        is_changed = False
        for block in order[1:]:
            common, *others = [each for each in block.predecessors if each in dominators]
            for other in others:
                while other is not common:
                    if other.index > common.index:
                        other = dominators[other]
                    else:
                        common = dominators[common]
            is_changed |= dominators.get(block) is not common
            dominators[block] = common
    return dominators


def simplify(function: Function) -> None:
    """Replaced phis are left to the next sweep."""
    for block in function.blocks:
        _fold_branch(block)
    drop_unreachable(function)
    remove_trivial_phis(function)
    for block in function.blocks:
        while block.nodes and len(block.successors) == 1 and block.successors[0].predecessors == [block]:
            _absorb(block, block.successors[0])
    for block in function.blocks:
        if len(block.nodes) == len(block.predecessors) == len(block.successors) == 1:
            _bypass(block)
    arrange(function)


def _fold_branch(block: Block) -> None:
    branch = block.nodes[-1]
    if branch.op == "G_BRCOND" and (condition := branch.args[0].resolved()).is_floating:
        block.successors.pop(int(condition.op == CONSTANT and condition.value)).forget_predecessor(block)
        branch.op, branch.args = "G_BR", []


def remove_trivial_phis(function: Function) -> None:
    """Those that can only have one value, which may show only once others are gone."""
    is_changed = True
    while is_changed:
        is_changed = False
        for block in function.blocks:
            for phi in block.phis:
                values = {arg.resolved() for arg in phi.args} - {phi}
                defined = [value for value in values if value.op != UNDEF]
                if len(values) < 2 or (len(defined) == 1 and defined[0].op == CONSTANT):
                    phi.forward = defined[0] if defined else function.undefined(phi.type)
                    is_changed = True
            block.phis = [phi for phi in block.phis if phi.forward is None]


def _absorb(block: Block, follower: Block) -> None:
    for node in follower.nodes:
        node.block = block
    block.nodes[-1:] = follower.nodes
    block.successors = follower.successors
    for successor in block.successors:
        successor.predecessors[successor.predecessors.index(follower)] = block
    follower.nodes, follower.successors, follower.predecessors = [], [], []


def _bypass(block: Block) -> None:
    (before,), (after,) = block.predecessors, block.successors
    if before not in after.predecessors:
        before.successors[before.successors.index(block)] = after
        after.predecessors[after.predecessors.index(block)] = before
        block.successors, block.predecessors = [], []


def _append(block: Block, node: Node) -> Node:
    node.block = block
    (block.phis if node.op == "G_PHI" else block.nodes).append(node)
    return node


def _funnel(function: Function, target: Block, sources: list[Block]) -> Block:
    """Leads these edges to the target through one new block."""
    block = function.new_block()
    positions = [target.predecessors.index(source) for source in sources]
    merged = [[phi.args[position] for position in positions] for phi in target.phis]
    for source in sources:
        target.forget_predecessor(source)
        source.successors[source.successors.index(target)] = block
    block.predecessors = sources.copy()
    block.link(target)
    for phi, values in zip(target.phis, merged, strict=True):
        is_same = len(set(values)) == 1
        phi.args.append(
            values[0] if is_same else _append(block, Node("G_PHI", phi.type, values, line=phi.line))
        )
    _append(block, Node("G_BR", VOID, [], line=target.nodes[-1].line))
    return block


def _reached(start: Block, region: set[Block], step: Callable[[Block], list[Block]]) -> set[Block]:
    found, pending = {start}, [start]
    while pending:
        fresh = region.intersection(step(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found


def _untangle(function: Function, member: Block) -> None:
    """Gives one header to the outermost cycle through the block that has several entries."""
    cycle = set(function.blocks)
    while True:
        cycle = _reached(member, cycle, lambda block: block.successors)
        cycle = _reached(member, cycle, lambda block: block.predecessors)
        header, *others = [
            each for each in function.blocks if each in cycle and set(each.predecessors) - cycle
        ]
        if others:
            break
        cycle.remove(header)
    outside = set(function.blocks) - cycle
    for other in others:
        header = _join_entries(function, [header, other], outside)


def _join_entries(function: Function, entries: list[Block], outside: set[Block]) -> Block:
    """Gives two entries of a cycle one header, which sends each lane on to the right one."""
    hub = function.new_block()
    positions = []
    for position, entry in enumerate(entries):
        # A block that edges from both sides led to would be an entry itself.
        entering = [each for each in entry.predecessors if each in outside]
        circling = [each for each in entry.predecessors if each not in outside]
        ways = [_funnel(function, entry, sources) for sources in (entering, circling)]
        outside.add(ways[0])
        for way in ways:
            way.successors = []
            way.link(hub)
            positions.append(position)
    which = _append(hub, Node("G_PHI", S32, [function.constant(S32, each) for each in positions]))
    for position, entry in enumerate(entries):
        entry.predecessors = []
        hub.link(entry)
        for phi in entry.phis:
            unused = [function.undefined(phi.type)] * 2
            values = unused + phi.args if position else phi.args + unused
            phi.forward = _append(hub, Node("G_PHI", phi.type, values, line=phi.line))
        entry.phis = []
    first = _append(
        hub, Node("G_ICMP", S1, [function.constant(CONDITION, EQ), which, function.constant(S32, 0)])
    )
    _append(hub, Node("G_BRCOND", VOID, [first]))
    return hub


def _find_loops(function: Function) -> bool:
    """Inner loops first. False if it had to change the graph, which must then be looked at again."""
    function.loops = []
    for block in function.blocks:
        block.loop = None
    repairs = []
    for header in reversed(function.blocks):
        latches = [each for each in header.predecessors if each.index >= header.index]
        if not latches:
            continue
        loop = header.loop = Loop(header)
        function.loops.append(loop)
        pending = latches.copy()
        while pending:
            block = pending.pop()
            while block.loop is not None and block.loop.outer is not None:
                block = block.loop.outer.header
            if block.loop is loop:
                continue
            if block.loop is None:
                block.loop = loop
            else:
                block.loop.outer, block = loop, block.loop.header
            if any(each.index < header.index for each in block.predecessors):
                _untangle(function, header)
                return False
            pending += block.predecessors
        if len(latches) > 1 or latches[0].loop is not loop:
            repairs.append((header, latches))
        if len(header.predecessors) - len(latches) > 1:
            repairs.append((header, [each for each in header.predecessors if each not in latches]))
    for header, sources in repairs:
        _funnel(function, header, sources)
    return not repairs


def arrange(function: Function) -> None:
    drop_unreachable(function)
    while not _find_loops(function):
        drop_unreachable(function)
    for loop in reversed(function.loops):
        loop.depth = loop.outer.depth + 1 if loop.outer else 1
    dominators = find_dominators(function.blocks)
    children = defaultdict(list)
    for block in function.blocks[1:]:
        parent = dominators[block]
        while parent.loop is not None and not _is_within(block.loop, parent.loop):
            parent = dominators[parent.loop.header]
        block.parent = parent
        children[parent].append(block)
    order: list[Block] = []
    pending = function.blocks[:1]
    while pending:
        block = pending.pop()
        block.index = len(order)
        order.append(block)
        pending += reversed(children[block])
    for block in reversed(order):
        block.last = children[block][-1].last if children[block] else block.index
    function.blocks = order


def _is_within(inner: Loop | None, outer: Loop) -> bool:
    while inner is not None and inner.depth > outer.depth:
        inner = inner.outer
    return inner is outer
