"""Keeps SGPRs in the lanes of a VGPR, and VGPRs in private memory, where too many are live.

A spilled register is stored after each instruction that writes it, and loaded before each that reads it.
"""

from __future__ import annotations

from collections.abc import Callable

from wavesmith.compiler.allocating.pressure import cheapest_first, relieve
from wavesmith.compiler.machine.code import (
    COPY,
    DEFINE,
    KEEP,
    Code,
    Group,
    Instruction,
    MachineOperand,
    Parts,
    Register,
    ends_of,
    registers_in,
)
from wavesmith.compiler.machine.startup import SCRATCH_DESCRIPTOR
from wavesmith.compiler.machine.target import Machine
from wavesmith.integers import align_up

_WIDEST_ACCESS = 4  # in dwords


def spill(code: Code, machine: Machine, groups: list[Group], room: int, end: int) -> None:
    """Of one bank's groups, enough to leave no more than `room` registers live anywhere."""
    spiller = _Spiller(code, machine)
    candidates = cheapest_first(code, groups, lambda each: registers_in(each.sources + each.results))
    relieve(groups, room, end, candidates, spiller.give_slots)
    for block in code.blocks:
        block.instructions = [
            each for instruction in block.instructions for each in spiller.rewrite(instruction)
        ]


def through_stand_ins(
    code: Code,
    instruction: Instruction,
    replaced: dict[int, bool],
    move: Callable[[Parts, Parts, bool], list[Instruction]],
) -> list[Instruction]:
    """Gives temporaries, AGPRs or not, to the operands at these positions among the results and sources.

    `move` takes temporaries and the registers that they stand for, and whether they are to be loaded.
    """
    stand_ins: dict[MachineOperand, Parts] = {}
    before: list[Instruction] = []
    after: list[Instruction] = []
    first_source = len(instruction.results)
    for position, in_agprs in sorted(replaced.items(), reverse=True):
        is_source = position >= first_source
        operands = instruction.sources if is_source else instruction.results
        index = position - first_source if is_source else position
        operand = operands[index]
        assert not isinstance(operand, str)
        is_new = operand not in stand_ins
        if is_new:
            stand_ins[operand] = code.temporary(len(operand), operand[0].is_vector, in_agprs)
        if is_new or not is_source:
            (before if is_source else after).extend(move(stand_ins[operand], operand, is_source))
        operands[index] = stand_ins[operand]
    return [*before, instruction, *after]


class _Spiller:
    def __init__(self, code: Code, machine: Machine) -> None:
        self._code = code
        self._machine = machine
        self._slots: dict[Register, int] = {}

    def give_slots(self, group: Group) -> bool:
        """A VGPR's slot is an offset in private memory, and an SGPR's a lane of the holders."""
        code, kernel = self._code, self._code.kernel
        if group.is_vector:
            first, step = align_up(kernel.scratch_size, 4), 4
            kernel.scratch_size = first + 4 * group.width
        else:
            first, step = code.spilled[False], 1
            while len(code.spill_holders) * self._machine.gpu.wave_size < first + group.width:
                code.spill_holders += code.temporary(1, True)
        code.spilled[group.is_vector] += group.width
        self._slots |= {member: first + step * member.offset for member in group.members}
        return True

    def rewrite(self, instruction: Instruction) -> list[Instruction]:
        slots = self._slots
        if slots.keys().isdisjoint(registers_in(instruction.sources + instruction.results)):
            return [instruction]
        if instruction.pseudo in (KEEP, DEFINE):
            return []
        if instruction.pseudo == COPY:
            target, source = ends_of(instruction)
            if source in slots and (source.group, source.offset) == (target.group, target.offset):
                return []
        operands = enumerate(instruction.results + instruction.sources)
        replaced = {position: False for position, operand in operands if operand and operand[0] in slots}
        return through_stand_ins(self._code, instruction, replaced, self._move)

    def _move(self, stand_ins: Parts, spilled: Parts, is_load: bool) -> list[Instruction]:
        if not stand_ins[0].is_vector:
            return [
                self._move_sgpr(each, self._slots[spilled[at]], is_load) for at, each in enumerate(stand_ins)
            ]
        step = _WIDEST_ACCESS if self._machine.has("wide_private_accesses") else 1
        return [
            instruction
            for at in range(0, len(spilled), step)
            for instruction in self._move_vgprs(stand_ins[at : at + step], self._slots[spilled[at]], is_load)
        ]

    def _move_sgpr(self, register: Register, slot: int, is_load: bool) -> Instruction:
        machine = self._machine
        index, lane = divmod(slot, machine.gpu.wave_size)
        holder = (self._code.spill_holders[index],)
        name = "V_READLANE_B32" if is_load else "V_WRITELANE_B32"
        operation = machine.operations[name + ("_e64" if machine.offers(name + "_e64") else "_e32")]
        results, source = ((register,), holder) if is_load else (holder, (register,))
        return Instruction(operation, [results], [source, str(lane)])

    def _move_vgprs(self, parts: Parts, slot: int, is_load: bool) -> list[Instruction]:
        operations, is_buffer = self._machine.operations, not self._machine.has("scratch_instructions")
        stem = ("BUFFER_" if is_buffer else "SCRATCH_") + ("LOAD_DWORD" if is_load else "STORE_DWORD")
        stem += f"X{len(parts)}" if len(parts) > 1 else ""
        operation = operations[stem + ("_OFFSET" if is_buffer else "_ST")]
        base: MachineOperand = "0"
        setup = []
        if slot not in operation.offsets:
            # A buffer's scalar offset counts the bytes of all lanes.
            base, scale = self._code.temporary(1, False), self._machine.gpu.wave_size if is_buffer else 1
            setup = [Instruction(operations["S_MOV_B32"], [base], [hex(slot * scale)])]
            operation, slot = operation if is_buffer else operations[stem + "_SADDR"], 0
        named = {"vdata": parts, "srsrc": SCRATCH_DESCRIPTOR, "soffset": base, "saddr": base}
        sources: list[MachineOperand] = [named[each.name] for each in operation.sources]
        return [
            *setup,
            Instruction(operation, [parts] if is_load else [], sources, f"offset:{slot}" * bool(slot)),
        ]
