"""Selects a whole function: its blocks, their phis, and the exec mask at each branch.

Lanes that must wait for a block are added to that block's mask, which becomes the exec mask when the wave
gets there. Two common cases need no such mask, only the exec mask that the block's parent had: a block that
every one of those lanes reaches, and the other side of the parent's own branch.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable

from wavesmith.compiler.flow.frontiers import Frontiers, first_of
from wavesmith.compiler.generic.nodes import Block, Function, Node
from wavesmith.compiler.generic.types import CONDITION, inverse
from wavesmith.compiler.machine.code import DEFINE, Code, Instruction, MachineBlock, Parts
from wavesmith.compiler.machine.target import Machine
from wavesmith.compiler.selecting import addressing
from wavesmith.compiler.selecting.assembly import move_inputs_aside
from wavesmith.compiler.selecting.operands import in_scc
from wavesmith.compiler.selecting.selector import Selector
from wavesmith.compiler.selecting.sequences import ready_input

# Importing it registers its helpers.
__all__ = ["addressing", "select"]

_MOST_COPIES_BEFORE_A_BRANCH = 7


def select(
    function: Function, machine: Machine, number: int, trace: Callable[[str, str, Node], None] | None
) -> Code:
    """`number` keeps the labels of a module's kernels apart."""
    for block in function.blocks:
        _put_first_side_on_true(function, block)
    selector = Selector(function, machine, trace)
    selector.input_for = functools.partial(ready_input, selector)
    return _Flow(selector, f".LBB{number}_").run()


def _put_first_side_on_true(function: Function, block: Block) -> None:
    branch = block.nodes[-1]
    if branch.divergent and block.index < block.successors[1].index < block.successors[0].index:
        compare = branch.args[0]
        if compare.op in ("G_ICMP", "G_FCMP") and compare.uses == 1:
            compare.args[0] = function.constant(CONDITION, inverse(compare.args[0].value))
            block.successors.reverse()


def _gathering(blocks: list[Block], children: dict[Block, list[Block]]) -> set[Block]:
    """The blocks that no lane of their parent can pass by."""
    furthest: dict[Block, int] = {}
    found = set()
    for block in reversed(blocks):
        reach = max((each.index for each in block.successors), default=len(blocks))
        is_latch = any(each.index <= block.index for each in block.successors)
        for child in children[block]:
            if reach <= child.index and not is_latch:
                found.add(child)
            reach = max(reach, furthest[child])
        furthest[block] = reach
    return found


class _Flow:
    def __init__(self, selector: Selector, prefix: str) -> None:
        self._s = selector
        self._prefix = prefix
        self._blocks = blocks = selector.function.blocks
        self._frontiers = Frontiers(selector.function)
        self._frontiers.settle()
        self._children: dict[Block, list[Block]] = defaultdict(list)
        for block in blocks[1:]:
            assert block.parent is not None
            self._children[block.parent].append(block)
        self._gathers = _gathering(blocks, self._children)
        self._bodies = [MachineBlock(f"{prefix}{block.index}", block) for block in blocks]
        self._entries = [
            MachineBlock(body.label + "_wait", body.source)
            if body.source in self._frontiers.awaited
            else body
            for body in self._bodies
        ]
        self._saved: dict[Block, Parts] = {}  # the exec mask at a parent's end
        self._waiting: dict[Block, Parts] = {}
        self._incoming = {
            phi: selector.code.registers(phi.type.words, phi.in_vector)
            for block in blocks
            for phi in block.phis
        }
        self._current = self._bodies[0]
        self._detours: list[MachineBlock] = []

    def run(self) -> Code:
        s, pieces = self._s, []
        for block in self._frontiers.awaited:
            if block not in self._gathers and not self._is_other_side(block):
                self._waiting[block] = s.mask()
        for block in reversed(self._blocks):
            s.block, body, self._detours = block, self._bodies[block.index], []
            body.lane_successors = [self._bodies[each.index] for each in block.successors]
            self._start(body)
            self._leave(block)
            self._fill(body)
            entry = self._entries[block.index]
            if entry is not body:
                self._start(entry)
                self._enter(block)
            pieces.append([*dict.fromkeys((entry, body)), *self._detours])
        s.code.blocks = [block for piece in reversed(pieces) for block in piece]
        copies = move_inputs_aside(s.code)
        arrival = Instruction(None, list(s.code.inputs.values()), [], pseudo=DEFINE)
        s.code.blocks[0].instructions[:0] = [arrival, *copies]
        return s.code

    def _fill(self, body: MachineBlock) -> None:
        """A phi has registers of its own on its edges, so that the copies may come in any order."""
        s, block = self._s, body.source
        leaving: list[Instruction] = []
        s.emitted = leaving
        for successor in block.successors:
            if not self._has_own_edge(block, successor):
                self._copy_for_phis(block, successor)
        selected = s.select_nodes(block)
        s.emitted = body.instructions
        for phi in block.phis:
            if phi.parts is not None:
                s.deliver(phi.parts, self._incoming[phi])
        body.instructions += selected + leaving

    def _copy_for_phis(self, block: Block, successor: Block) -> None:
        edge = successor.predecessors.index(block)
        for phi in successor.phis:
            self._s.deliver(self._incoming[phi], self._s.parts(phi.args[edge]))

    def _has_own_edge(self, block: Block, target: Block) -> bool:
        """Many copies are worth a jump, so that the other side of a uniform branch does not run them."""
        is_uniform_fork = len(block.successors) == 2 and not block.nodes[-1].divergent
        is_many = sum(phi.type.words for phi in target.phis) > _MOST_COPIES_BEFORE_A_BRANCH
        return is_uniform_fork and is_many and target.index > block.index

    def _edge_to(self, block: Block, target: Block, others: int) -> MachineBlock:
        onward = self._way_to(block, target, others)
        if not self._has_own_edge(block, target):
            return onward
        origin, edge = self._current, MachineBlock(f"{self._prefix}{block.index}_for_{target.index}", block)
        self._detours.append(edge)
        edge.lane_successors = [self._bodies[target.index]]
        origin.lane_successors[block.successors.index(target)] = edge
        self._s.emitted = edge.instructions
        self._copy_for_phis(block, target)
        self._start(edge)
        self._jump(onward)
        self._start(origin)
        return edge

    def _start(self, block: MachineBlock) -> None:
        self._current, self._s.emitted = block, block.ending

    def _mask(self, name: str, *operands: object, result: Parts | str | None = None) -> Parts:
        made: Parts = self._s.emit(name + self._s.mask_width, *operands, result=result)
        return made

    def _jump(self, target: MachineBlock, name: str = "S_BRANCH") -> None:
        self._s.emit(name, target.label)
        self._current.successors.append(target)

    def _next_waiting(self, others: int) -> MachineBlock:
        return self._entries[first_of(others)]

    def _is_other_side(self, block: Block) -> bool:
        parent = block.parent
        assert parent is not None
        return parent.nodes[-1].divergent and [
            each for each in block.predecessors if each.index < block.index
        ] == [parent]

    def _saved_at(self, block: Block) -> Parts:
        if block not in self._saved:
            self._saved[block] = self._s.mask()
        return self._saved[block]

    def _enter(self, block: Block) -> None:
        s, parent = self._s, block.parent
        assert parent is not None
        others = self._frontiers.others[block.index]
        if len(block.nodes) > 1 or block.successors or others:
            if block in self._gathers:
                self._mask("S_MOV", self._saved_at(parent), result=s.exec)
            elif block in self._waiting:
                self._mask("S_MOV", self._waiting[block], result=s.exec)
            else:
                self._taking(parent, block, self._saved_at(parent), s.exec)
        if others and block not in self._gathers:
            self._jump(self._next_waiting(others), "S_CBRANCH_EXECZ")
        self._current.successors.append(self._bodies[block.index])

    def _taking(self, block: Block, target: Block, lanes: Parts | str, result: Parts | str | None) -> Parts:
        """Those of the lanes that a divergent branch sends to the target."""
        name = "S_AND" if target is block.successors[0] else "S_ANDN2"
        return self._mask(name, lanes, block.nodes[-1].args[0], result=result)

    def _leave(self, block: Block) -> None:
        s, branch, others = self._s, block.nodes[-1], self._frontiers.others[block.index]
        s.node = branch
        for child in self._children[block]:
            if child in self._waiting and not (branch.divergent and child in block.successors):
                self._mask("S_MOV", 0, result=self._waiting[child])
        if branch.divergent:
            self._part(block, others)
            return
        if block in self._saved:
            self._mask("S_MOV", s.exec, result=self._saved[block])
        if not block.successors:
            self._jump(self._next_waiting(others)) if others else s.emit("S_ENDPGM", "")
            return
        targets = [self._edge_to(block, target, others) for target in block.successors]
        if len(targets) == 2:
            in_scc(s, branch.args[0])
            self._jump(targets[0], "S_CBRANCH_SCC1")
        self._jump(targets[-1])

    def _way_to(self, block: Block, target: Block, others: int) -> MachineBlock:
        """Where the wave goes when all its active lanes go to the target."""
        if self._frontiers.goes_straight(block, target, others):
            return self._bodies[target.index]
        following = self._next_waiting(others | 1 << target.index)
        if target not in self._waiting:
            return following
        if len(block.successors) == 1:
            self._mask("S_OR", self._waiting[target], self._s.exec, result=self._waiting[target])
            return following
        origin, detour = self._current, MachineBlock(f"{self._prefix}{block.index}_to_{target.index}", block)
        self._detours.append(detour)
        self._start(detour)
        self._mask("S_OR", self._waiting[target], self._s.exec, result=self._waiting[target])
        self._jump(following)
        self._start(origin)
        return detour

    def _part(self, block: Block, others: int) -> None:
        s, (first, second) = self._s, self._frontiers.parted(block)
        others |= 1 << second.index
        goes_on = self._frontiers.goes_straight(block, first, others)
        for target in (second,) if goes_on else (first, second):
            if (waiting := self._waiting.get(target)) and target.parent is block:
                self._taking(block, target, s.exec, waiting)
            elif waiting:
                self._mask("S_OR", waiting, self._taking(block, target, s.exec, None), result=waiting)
        saved = self._saved.get(block)
        if goes_on and saved and first is block.successors[0]:
            self._mask("S_AND_SAVEEXEC", block.nodes[-1].args[0], result=saved)
        else:
            if saved:
                self._mask("S_MOV", s.exec, result=saved)
            if goes_on:
                self._taking(block, first, s.exec, s.exec)
        if goes_on:
            self._jump(self._bodies[first.index], "S_CBRANCH_EXECNZ")
        self._jump(self._next_waiting(others if goes_on else others | 1 << first.index))
