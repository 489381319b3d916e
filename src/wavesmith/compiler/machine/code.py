"""Machine instructions over virtual registers, each of which is one dword.

There are two graphs of blocks. The wave goes along `successors`, and so SGPRs live along those. One lane
goes along `lane_successors`, the edges of the source, and VGPRs live along those: whatever runs while a lane
is inactive cannot change its registers.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, Any

from wavesmith.compiler.generic.nodes import Block, Kernel, is_plain_symbol

if TYPE_CHECKING:
    from wavesmith.compiler.machine.operations import Operation

# Places beyond the numbered SGPRs.
VCC, TTMP = 106, 108
# The place of the first AGPR, after those of the VGPRs.
AGPRS = 256
# Instructions that are none of the GPU's. DEFINE only starts lifetimes, and KEEP only prolongs them.
COPY, DEFINE, KEEP, TEXT = "COPY", "DEFINE", "KEEP", "TEXT"

# Where a value is live: its first position, the one after its last, and a number that its copies share.
Segment = tuple[int, int, int]
# For each dword a register, its bits, or None if they do not matter. Or an operand's own text.
Parts = tuple[Any, ...]
MachineOperand = Parts | str


class Group:
    """Registers that must lie at their offsets from one base, which is `residue` modulo `modulus`."""

    __slots__ = (
        "base", "hints", "in_agprs", "is_fixed", "is_temporary", "is_vector", "lanes", "members", "modulus",
        "prefers_vcc", "residue", "width",
    )  # fmt: skip

    lanes: list[list[Segment]]  # where each of its dwords is live
    hints: list[tuple[Register, Register]]  # a member, and a register whose place it would like

    def __init__(self, members: list[Register], is_vector: bool) -> None:
        self.members = members
        self.width = len(members)
        self.is_vector = is_vector
        self.modulus, self.residue = 1, 0
        self.base = -1
        self.in_agprs = self.is_fixed = self.is_temporary = self.prefers_vcc = False
        for offset, member in enumerate(members):
            member.group, member.offset = self, offset

    def require(self, offset: int, modulus: int, residue: int = 0) -> bool:
        """Asks for the place of one dword to be `residue` modulo `modulus`, if that can still be."""
        wanted = (residue - offset) % modulus
        if (wanted - self.residue) % min(modulus, self.modulus):
            return False
        if modulus > self.modulus:
            self.modulus, self.residue = modulus, wanted
        return True


class Register:
    __slots__ = ("group", "home", "is_read_by_other_lanes", "is_vector", "offset")

    group: Group
    offset: int

    def __init__(self, is_vector: bool, home: int) -> None:
        self.is_vector = is_vector
        self.home = home  # the index of the source block that defines it
        self.is_read_by_other_lanes = False

    @property
    def place(self) -> int:
        return self.group.base + self.offset


class Instruction:
    """`tied` is the position of the source that is also the first result, perhaps past those in the text."""

    __slots__ = (
        "agpr_operands", "is_early", "modifiers", "operand_results", "operation", "pseudo", "results",
        "signs", "sources", "tied",
    )  # fmt: skip

    def __init__(
        self,
        operation: Operation | None,
        results: list[MachineOperand],
        sources: list[MachineOperand],
        modifiers: str = "",
        pseudo: str = "",
    ) -> None:
        self.operation = operation
        self.results = results
        self.sources = sources
        self.modifiers = modifiers
        self.pseudo = pseudo
        self.signs: dict[int, str] | None = None  # by position, a format such as `-|{}|`
        self.tied = -1
        self.operand_results = 0  # how many of its results a text calls `$0` and so on, before its sources
        self.agpr_operands: Container[int] = ()  # of a text's results and sources, those that are AGPRs
        self.is_early = False  # its results are written before its sources have all been read


def copy(target: Register, source: Any) -> Instruction:
    if source is None:
        return Instruction(None, [(target,)], [], pseudo=DEFINE)
    return Instruction(None, [(target,)], [(source,)], pseudo=COPY)


def copies(targets: MachineOperand, sources: MachineOperand) -> list[Instruction]:
    """One for each dword that is not in its place already."""
    assert not isinstance(targets, str)
    return [
        copy(target, source) for target, source in zip(targets, sources, strict=True) if target is not source
    ]


def ends_of(copy: Instruction) -> tuple[Any, Any]:
    """A copy's target, and the register or the bits that it is given."""
    return copy.results[0][0], copy.sources[0][0]


def local_label(variable: str) -> str:
    """What instructions call a variable, whose own name could be that of a register."""
    return ".Lat." + (variable if is_plain_symbol(variable) else variable.encode().hex())


def registers_in(operands: list[MachineOperand]) -> list[Register]:
    return [part for operand in operands for part in operand if type(part) is Register]


class MachineBlock:
    """`ending` has the branches, until the operands have been fitted and it joins `instructions`."""

    __slots__ = ("ending", "instructions", "label", "lane_successors", "source", "successors")

    def __init__(self, label: str, source: Block) -> None:
        self.label = label
        self.source = source
        self.instructions: list[Instruction] = []
        self.ending: list[Instruction] = []
        self.successors: list[MachineBlock] = []
        self.lane_successors: list[MachineBlock] = []

    @property
    def loop_depth(self) -> int:
        return self.source.loop.depth if self.source.loop else 0


class Code:
    def __init__(self, kernel: Kernel, line: int, aligns_vgprs: bool) -> None:
        self.kernel = kernel
        self.line = line
        self.blocks: list[MachineBlock] = []
        # What the hardware sets when the kernel starts, by name.
        self.inputs: dict[str, Parts] = {}
        self.uses_flat = False
        self.needs_agprs = False  # some instruction takes nothing else
        self.spilled = [0, 0]  # SGPRs and VGPRs
        self.named: dict[tuple[bool, int], Register] = {}  # what inline assembly keeps to itself
        self.spill_holders: list[Register] = []
        self._aligns_vgprs = aligns_vgprs

    def alignment(self, count: int, is_vector: bool) -> int:
        if is_vector:
            return 2 if count > 1 and self._aligns_vgprs else 1
        return count if count < 3 else 4

    def registers(self, count: int, is_vector: bool, home: int = 0) -> Parts:
        members = [Register(is_vector, home) for _ in range(count)]
        group = Group(members, is_vector)
        if count > 1:
            group.modulus = self.alignment(count, is_vector)
        return tuple(members)

    def fixed(self, count: int, is_vector: bool, place: int) -> Parts:
        parts = self.registers(count, is_vector)
        parts[0].group.is_fixed, parts[0].group.base = True, place
        parts[0].group.in_agprs = is_vector and place >= AGPRS
        return parts

    def temporary(self, count: int, is_vector: bool, in_agprs: bool = False) -> Parts:
        """Live for so short a time that spilling them would gain nothing."""
        parts = self.registers(count, is_vector)
        parts[0].group.is_temporary, parts[0].group.in_agprs = True, in_agprs
        return parts

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block.instructions
            yield from block.ending
