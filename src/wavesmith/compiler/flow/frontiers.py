"""Where lanes wait while the others run: the thread frontiers of Diamos and others (MICRO 2011).

A wave always runs the first block, in order, at which any of its lanes is. A branch that all active lanes
take together stays a jump, unless it would pass a block where others wait. Sets of blocks are the bits of a
number, and they only grow, so that the analysis can go round loops until it settles.
"""

from __future__ import annotations

from wavesmith.compiler.generic.nodes import Block, Function


def first_of(blocks: int) -> int:
    return (blocks & -blocks).bit_length() - 1


class Frontiers:
    def __init__(self, function: Function) -> None:
        self._blocks = function.blocks
        # For each block, those at which other lanes may be waiting while it runs.
        self.others = [0] * len(function.blocks)
        self.awaited: set[Block] = set()
        self.is_changed = False

    def settle(self) -> None:
        self.is_changed = True
        while self.is_changed:
            self.is_changed = False
            for block in self._blocks:
                self.visit(block)

    def goes_straight(self, block: Block, target: Block, others: int) -> bool:
        """Whether the active lanes can go on at the target with no change to the exec mask."""
        if target.index <= block.index:
            return True
        return target not in self.awaited and not others & (1 << target.index) - 1

    def parted(self, block: Block) -> tuple[Block, Block]:
        """The targets of a divergent branch: the one that runs first, and the one where lanes wait."""
        first, second = block.successors
        return (first, second) if first.index < second.index else (second, first)

    def visit(self, block: Block) -> None:
        others = self.others[block.index]
        if block in self.awaited and others:
            self._reach(block, first_of(others), others)  # no lane may be here after all
        targets = block.successors
        if len(targets) == 2 and block.nodes[-1].divergent:
            first, second = self.parted(block)
            others |= self._wait_at(second)
            self._reach(block, first_of(others), others)
            targets = [first]
        elif not targets and others:
            self._reach(block, first_of(others), others)
        for target in targets:
            if self.goes_straight(block, target, others):
                self._reach(block, target.index, others)
            else:
                waiting = others | self._wait_at(target)
                self._reach(block, first_of(waiting), waiting)
        self._mark_divergent_loops(block)

    def _wait_at(self, block: Block) -> int:
        if block not in self.awaited:
            self.awaited.add(block)
            self.is_changed |= len(block.predecessors) > 1
        return 1 << block.index

    def _reach(self, source: Block, index: int, others: int) -> None:
        grown = self.others[index] | others & ~(1 << index)
        self.is_changed |= index <= source.index and grown != self.others[index]
        self.others[index] = grown

    def _mark_divergent_loops(self, block: Block) -> None:
        others = self.others[block.index]
        for target in block.successors:
            loop = block.loop
            while loop is not None and not loop.holds(target):
                if not loop.is_divergent and (
                    block.nodes[-1].divergent or 0 <= first_of(others) <= loop.header.last
                ):
                    loop.is_divergent = self.is_changed = True
                loop = loop.outer
