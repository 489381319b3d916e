"""Puts groups in AGPRs: those that an instruction needs there, and those that the VGPRs have no room for.

Matrix instructions, loads and stores take AGPRs as they are, so a product's sums move there at no cost. Any
other instruction reaches such a group through a temporary.
"""

from __future__ import annotations

from collections.abc import Iterator

from wavesmith.compiler.allocating.liveness import spans_of
from wavesmith.compiler.allocating.pressure import cheapest_first, is_movable, pressure_of, relieve
from wavesmith.compiler.allocating.spilling import through_stand_ins
from wavesmith.compiler.machine.code import (
    COPY,
    TEXT,
    Code,
    Group,
    Instruction,
    Parts,
    Register,
    copies,
    ends_of,
)
from wavesmith.compiler.machine.target import Machine


def _demands(instruction: Instruction, machine: Machine) -> Iterator[tuple[int, Parts, bool]]:
    """The vector operands whose kind is not open: the position, the registers, and whether they are AGPRs."""
    operation, operands = instruction.operation, instruction.results + instruction.sources
    if instruction.pseudo == COPY:
        yield from _demands_of_copy(*ends_of(instruction), machine)
        return
    if operation is None and instruction.pseudo != TEXT:
        return
    slots = operation.results + operation.sources if operation else []
    for position, operand in enumerate(operands):
        if isinstance(operand, str) or type(operand[0]) is not Register or not operand[0].is_vector:
            continue
        if operation is None:
            yield position, operand, position in instruction.agpr_operands
            continue
        slot = slots[position if position < len(slots) else 0]  # past those in the text, it is the result
        if slot.needs_agpr or not (slot.takes_agpr and operation.takes_agprs):
            yield position, operand, slot.needs_agpr


def _demands_of_copy(
    target: Register, source: Register | int, machine: Machine
) -> Iterator[tuple[int, Parts, bool]]:
    slot = machine.operations["V_ACCVGPR_WRITE_B32"].sources[0]
    if isinstance(source, Register) and source.is_vector:
        is_move = target.group.in_agprs and (source.group, source.offset) != (target.group, target.offset)
        if not target.is_vector or (is_move and not machine.offers("V_ACCVGPR_MOV_B32_e32")):
            yield 1, (source,), False
    elif target.is_vector:
        is_refused = slot.constant((source,))[1] if isinstance(source, int) else not slot.takes_sgpr
        if is_refused:
            yield 0, (target,), False


def fit_accumulators(code: Code, machine: Machine) -> bool:
    """Gives each operand the kind of register that it needs, and says whether that took new instructions."""
    for instruction in code.instructions():
        for _, operand, in_agprs in _demands(instruction, machine):
            if in_agprs and is_movable(operand[0].group):
                operand[0].group.in_agprs = True

    def move(stand_ins: Parts, parts: Parts, is_load: bool) -> list[Instruction]:
        return copies(stand_ins, parts) if is_load else copies(parts, stand_ins)

    def fitted(instruction: Instruction) -> list[Instruction]:
        misfits = {
            position: in_agprs
            for position, operand, in_agprs in _demands(instruction, machine)
            if operand[0].group.in_agprs != in_agprs
        }
        return through_stand_ins(code, instruction, misfits, move) if misfits else [instruction]

    is_changed = False
    for block in code.blocks:
        count = len(block.instructions)
        block.instructions = [each for instruction in block.instructions for each in fitted(instruction)]
        is_changed |= len(block.instructions) > count
    return is_changed


def move_to_agprs(
    code: Code, machine: Machine, groups: list[Group], rooms: tuple[int, int], end: int
) -> bool:
    """`rooms` says how many VGPRs and AGPRs may be live at once. False if no group could move."""
    in_vgprs = [group for group in groups if not group.in_agprs]
    held = pressure_of([group for group in groups if group.in_agprs], end)

    def costly(instruction: Instruction) -> list[Register]:
        return [register for _, operand, _ in _demands(instruction, machine) for register in operand]

    def take(group: Group) -> bool:
        spans = spans_of(group)
        if any(
            max(held[start:stop]) + group.width > rooms[1] for start, stop in {each[1:] for each in spans}
        ):
            return False
        for _, start, stop in spans:
            held[start:stop] = [count + 1 for count in held[start:stop]]
        group.in_agprs = True
        return True

    return relieve(in_vgprs, rooms[0], end, cheapest_first(code, in_vgprs, costly), take)
