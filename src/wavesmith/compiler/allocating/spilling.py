"""Keeps SGPRs in the lanes of a VGPR, and VGPRs in AGPRs or private memory, where too many are live.

A spilled register is stored after each instruction that writes it, and loaded before each that reads it.
"""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections import Counter

from wavesmith.compiler.allocating.liveness import spans_of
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
    registers_in,
)
from wavesmith.compiler.machine.target import Machine
from wavesmith.compiler.selecting.addressing import SCRATCH_DESCRIPTOR

_LOOP_WEIGHT = 8


def spill(code: Code, machine: Machine, groups: list[Group], room: int, end: int, agprs: int) -> None:
    """Of one bank's groups, enough to leave no more than `room` registers live anywhere."""
    spiller = _Spiller(code, machine)
    for group in _choose(code, groups, room, end):
        spiller.give_slots(group, agprs)
    for block in code.blocks:
        block.instructions = [
            each for instruction in block.instructions for each in spiller.rewrite(instruction)
        ]


def _choose(code: Code, groups: list[Group], room: int, end: int) -> list[Group]:
    """Those that are live for longest and used least go first."""
    changes = [0] * (end + 1)
    for group in groups:
        for _, start, stop in spans_of(group):
            changes[start] += 1
            changes[stop] -= 1
    pressure = list(itertools.accumulate(changes))
    crowded = [position for position, count in enumerate(pressure) if count > room]
    uses: Counter[Group] = Counter()
    for block in code.blocks:
        weight = _LOOP_WEIGHT ** min(block.source.loop.depth if block.source.loop else 0, 6)
        for instruction in block.instructions:
            for register in registers_in(instruction.sources + instruction.results):
                uses[register.group] += weight
    candidates = [
        group
        for group in groups
        if not (
            group.is_fixed or group.is_temporary or any(each.is_read_by_other_lanes for each in group.members)
        )
    ]
    candidates.sort(key=lambda group: uses[group] / sum(stop - start for _, start, stop in spans_of(group)))
    chosen = []
    for group in candidates:
        spans = [
            (bisect_left(crowded, start), bisect_left(crowded, stop)) for _, start, stop in spans_of(group)
        ]
        relieved = [position for first, last in spans for position in crowded[first:last]]
        if relieved:
            chosen.append(group)
            for position in relieved:
                pressure[position] -= 1
            for first, last in sorted(spans, reverse=True):
                crowded[first:last] = [
                    position for position in crowded[first:last] if pressure[position] > room
                ]
    return chosen


class _Spiller:
    def __init__(self, code: Code, machine: Machine) -> None:
        self._code = code
        self._machine = machine
        self._slots: dict[Register, int] = {}

    def give_slots(self, group: Group, agprs: int) -> None:
        """A VGPR's slot is an offset in private memory or ~AGPR, and an SGPR's a lane of the holders."""
        code, kernel = self._code, self._code.kernel
        if group.is_vector and code.agprs + group.width <= agprs:
            first, step = ~code.agprs, -1
            code.agprs += group.width
        elif group.is_vector:
            first, step = kernel.scratch_size + -kernel.scratch_size % 4, 4
            kernel.scratch_size = first + 4 * group.width
        else:
            first, step = code.spilled[False], 1
            while len(code.spill_holders) * self._machine.gpu.wave_size < first + group.width:
                code.spill_holders += self._temporary(1, True)
        code.spilled[group.is_vector] += group.width
        self._slots |= {member: first + step * member.offset for member in group.members}

    def _temporary(self, count: int, is_vector: bool) -> Parts:
        parts = self._code.registers(count, is_vector)
        parts[0].group.is_temporary = True
        return parts

    def rewrite(self, instruction: Instruction) -> list[Instruction]:
        slots = self._slots
        if slots.keys().isdisjoint(registers_in(instruction.sources + instruction.results)):
            return [instruction]
        if instruction.pseudo in (KEEP, DEFINE):
            return []
        if instruction.pseudo == COPY:
            target, source = instruction.results[0][0], instruction.sources[0][0]
            if (
                source in slots
                and target in slots
                and (source.group, source.offset) == (target.group, target.offset)
            ):
                return []
        stand_ins: dict[MachineOperand, Parts] = {}
        before: list[Instruction] = []
        after: list[Instruction] = []
        for operands, moves in ((instruction.sources, before), (instruction.results, after)):
            for position, operand in enumerate(operands):
                if isinstance(operand, str) or operand[0] not in slots:
                    continue
                if operand not in stand_ins or moves is after:
                    parts = stand_ins.get(operand) or self._temporary(len(operand), operand[0].is_vector)
                    stand_ins[operand] = parts
                    for register, stand_in in zip(operand, parts, strict=True):
                        moves += self._move(stand_in, slots[register], is_load=moves is before)
                operands[position] = stand_ins[operand]
        return [*before, instruction, *after]

    def _move(self, register: Register, slot: int, is_load: bool) -> list[Instruction]:
        machine = self._machine
        if slot < 0:
            name = "V_ACCVGPR_READ_B32" if is_load else "V_ACCVGPR_WRITE_B32"
            ends: list[MachineOperand] = [(register,), f"a{~slot}"]
            return [Instruction(machine.operations[name], [ends[not is_load]], [ends[is_load]])]
        if register.is_vector:
            return self._move_vgpr(register, slot, is_load)
        index, lane = divmod(slot, machine.gpu.wave_size)
        holder = (self._code.spill_holders[index],)
        name = "V_READLANE_B32" if is_load else "V_WRITELANE_B32"
        operation = machine.operations[
            name + ("_e64" if machine.form_number(name + "_e64") is not None else "_e32")
        ]
        results, source = ((register,), holder) if is_load else (holder, (register,))
        return [Instruction(operation, [results], [source, str(lane)])]

    def _move_vgpr(self, register: Register, slot: int, is_load: bool) -> list[Instruction]:
        operations, is_buffer = self._machine.operations, not self._machine.has("scratch_instructions")
        stem = ("BUFFER_" if is_buffer else "SCRATCH_") + ("LOAD_DWORD" if is_load else "STORE_DWORD")
        operation = operations[stem + ("_OFFSET" if is_buffer else "_ST")]
        base: MachineOperand = "0"
        setup = []
        if slot not in operation.offsets:
            # A buffer's scalar offset counts the bytes of all lanes.
            base, scale = self._temporary(1, False), self._machine.gpu.wave_size if is_buffer else 1
            setup = [Instruction(operations["S_MOV_B32"], [base], [hex(slot * scale)])]
            operation, slot = operation if is_buffer else operations[stem + "_SADDR"], 0
        named = {"vdata": (register,), "srsrc": SCRATCH_DESCRIPTOR, "soffset": base, "saddr": base}
        sources: list[MachineOperand] = [named[each.name] for each in operation.sources]
        return [
            *setup,
            Instruction(operation, [(register,)] if is_load else [], sources, f"offset:{slot}" * bool(slot)),
        ]
