"""Puts off reads of LDS, and whatever else only adds to the live VGPRs, until a user needs them.

Tile compilers read all of a product's factors before they multiply any. The source's order hides more
latency, so a block keeps it unless the new one saves many registers.
"""

from __future__ import annotations

from collections import Counter

from wavesmith.compiler.generic.nodes import LOCAL, Access, Block, Function, Node
from wavesmith.compiler.generic.types import S1
from wavesmith.compiler.machine.target import Machine
from wavesmith.compiler.optimizing.accesses import may_alias, orders_everything

_CROWDED, _LEAST_SAVING = 40, 8  # in VGPRs
_ANY_LDS = Access(LOCAL, 0, 1)

Dword = tuple[Node, int]


def sink_to_users(function: Function, machine: Machine) -> None:
    for block in function.blocks:
        if sum(node.type.words for node in block.nodes if node.in_vector) > _CROWDED:
            registers = _Registers(block, machine)
            if (peak := registers.peak(block.nodes)) > _CROWDED:
                order = _Sinker(registers, machine).run(block.nodes)
                if registers.peak(order) <= peak - _LEAST_SAVING:
                    block.nodes = order


class _Registers:
    """The VGPRs that each node of a block reads and writes, seen through the nodes that only rename."""

    def __init__(self, block: Block, machine: Machine) -> None:
        self._renamed: dict[Node, list[Dword | None]] = {}
        self.reads: dict[Node, set[Dword]] = {}
        self.writes: dict[Node, set[Dword]] = {}
        for node in block.nodes:
            if machine.opcodes[node.op].is_free:
                self._renamed[node] = self._renaming(node)
                self.reads[node], self.writes[node] = set(), set()
            else:
                self.reads[node], self.writes[node] = self._dwords_of(node.args), self._dwords_of([node])
        local = Counter(arg for node in block.nodes for arg in node.args)
        leaving = self._dwords_of([node for node in (*block.nodes, *local) if node.uses > local[node]])
        self.readers = Counter([*leaving, *(dword for read in self.reads.values() for dword in read)])

    def _dwords(self, node: Node) -> list[Dword | None]:
        is_held = node.in_vector and node.type is not S1
        return self._renamed.get(node) or [(node, at) if is_held else None for at in range(node.type.words)]

    def _dwords_of(self, nodes: list[Node]) -> set[Dword]:
        return {dword for node in nodes for dword in self._dwords(node) if dword}

    def _renaming(self, node: Node) -> list[Dword | None]:
        if node.op == "G_MERGE_VALUES":
            return [self._dwords(arg)[0] for arg in node.args]
        first = node.args[1].value if node.op == "G_EXTRACT" else 0
        return (self._dwords(node.args[0])[first:] + [None] * node.type.words)[: node.type.words]

    def peak(self, order: list[Node]) -> int:
        """The most that are live at once, of those that the block reads or writes."""
        readers = self.readers.copy()
        live = peak = len(readers.keys() - {dword for each in self.writes.values() for dword in each})
        for node in order:
            readers.subtract(self.reads[node])
            live -= sum(not readers[dword] for dword in self.reads[node])
            live += sum(dword in readers for dword in self.writes[node])
            peak = max(peak, live)
        return peak


class _Sinker:
    def __init__(self, registers: _Registers, machine: Machine) -> None:
        self._registers = registers
        self._opcodes = machine.opcodes
        self._readers = registers.readers.copy()
        self._order: list[Node] = []
        self._put_off: dict[Node, int] = {}  # with its position in the source
        self._loads: list[Node] = []

    def run(self, nodes: list[Node]) -> list[Node]:
        for position, node in enumerate(nodes):
            opcode = self._opcodes[node.op]
            is_access = opcode.has_effects or opcode.may_load
            if node is nodes[-1] or opcode.is_assembly or node.op == "G_ORDER":
                self._place(list(self._put_off))
            elif is_access and (
                orders_everything(node) or (opcode.may_store and may_alias(node.value, _ANY_LDS))
            ):
                self._place(self._loads)
                self._loads = []
            self._put_off[node] = position
            if not self._can_wait(node):
                self._place([node])
            elif opcode.may_load:
                self._loads.append(node)
        return self._order

    def _can_wait(self, node: Node) -> bool:
        opcode = self._opcodes[node.op]
        if opcode.may_load:
            return node.value.space == LOCAL and node.value.is_plain and not opcode.may_store
        if opcode.is_free or not opcode.is_pure or any(arg.type is S1 for arg in node.args):
            return opcode.is_free
        reads = self._registers.reads[node]
        freed = sum(self._readers[dword] == 1 and dword[0] not in self._put_off for dword in reads)
        return len(self._registers.writes[node]) > freed

    def _needed_for(self, nodes: list[Node]) -> list[Node]:
        """Those of them, and of all that they need, that are still put off. In the source's order."""
        needed, pending = set(), nodes.copy()
        while pending:
            if (node := pending.pop()) in self._put_off and node not in needed:
                needed.add(node)
                pending += node.args
        return sorted(needed, key=self._put_off.__getitem__)

    def _place(self, nodes: list[Node]) -> None:
        """Among them too, each load waits for the first computation that reads it."""
        opcodes, needed = self._opcodes, self._needed_for(nodes)
        steps = [[node] for node in needed if not (opcodes[node.op].may_load or opcodes[node.op].is_free)]
        for step in (*steps, needed):
            for node in self._needed_for(step):
                del self._put_off[node]
                self._order.append(node)
                self._readers.subtract(self._registers.reads[node])
