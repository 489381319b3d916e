"""Gives each instruction operands that it can take: the right bank, registers in a row, constants that fit.

What has to be copied is remembered for a while, and is copied before a loop if it does not change there.
"""

from __future__ import annotations

import itertools
from collections import Counter
from typing import Any

from wavesmith.compiler.generic.nodes import Block
from wavesmith.compiler.machine.code import (
    COPY,
    KEEP,
    VCC,
    Code,
    Group,
    Instruction,
    MachineBlock,
    MachineOperand,
    Parts,
    Register,
    copies,
    copy,
)
from wavesmith.compiler.machine.operations import Operation, Slot
from wavesmith.compiler.machine.target import Machine

# In instructions. Keeping a copy for longer costs a register for too little.
_LONGEST_REUSE = 60
_MOST_HOISTED = 16, 6  # SGPRs and VGPRs, for the loops that follow one block


def fit_operands(code: Code, machine: Machine) -> None:
    fitter = _Fitter(code)
    for block in code.blocks:
        fitter.fit(block)
    for block in code.blocks:
        block.instructions += block.ending
        block.ending = []
        _keep_unread_results(block)
        if machine.replays_loads:
            _keep_addresses(block)


def _keep_unread_results(block: MachineBlock) -> None:
    """Writing to a dword that a load fills for nothing would have to wait for that load."""
    kept: list[Instruction] = []
    in_flight: dict[object, MachineOperand] = {}
    for instruction in block.instructions:
        for operand in instruction.sources if in_flight else ():
            if loaded := in_flight.get(operand[0] if operand else None):
                kept.append(Instruction(None, [], [loaded], pseudo=KEEP))
                for part in loaded:
                    del in_flight[part]
        if instruction.operation and instruction.operation.may_replay and len(instruction.results[0]) > 1:
            in_flight |= dict.fromkeys(instruction.results[0], instruction.results[0])
        kept.append(instruction)
    block.instructions = kept


def _keep_addresses(block: MachineBlock) -> None:
    """After a page fault a run of loads starts again, so none of them may overwrite another's address."""

    def unit_of_load(instruction: Instruction) -> bool | None:
        operation = instruction.operation
        return operation.is_vector if operation and operation.may_replay else None

    kept: list[Instruction] = []
    for unit, group in itertools.groupby(block.instructions, unit_of_load):
        kept += (run := list(group))
        if unit is not None and len(run) > 1:
            kept.append(Instruction(None, [], [each for load in run for each in load.sources], pseudo=KEEP))
    block.instructions = kept


def _is_vgprs(operand: MachineOperand) -> bool:
    for part in operand:  # noqa: SIM110 (this is the hot loop)
        if type(part) is Register and part.is_vector:
            return True
    return False


def _constant_words(operand: Parts) -> tuple[int, ...] | None:
    for part in operand:
        if type(part) is not int and part is not None:
            return None
    return tuple([part or 0 for part in operand])


class _Fitter:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._bodies = {block.source: block for block in reversed(code.blocks) if block.lane_successors}
        self._block = code.blocks[0]
        self._fitted: list[Instruction] = []
        self._copies: dict[tuple[Parts, bool], tuple[Parts, int]] = {}
        self._hoisted: dict[tuple[Block, Parts, bool], Parts] = {}
        self._spent: Counter[tuple[Block, bool]] = Counter()
        self._in_scc: Any = None

    def fit(self, block: MachineBlock) -> None:
        self._block, self._copies, self._in_scc = block, {}, None
        block.instructions = self._fit_all(block.instructions)
        self._copies = {}
        block.ending = self._fit_all(block.ending)

    def _fit_all(self, instructions: list[Instruction]) -> list[Instruction]:
        self._fitted = fitted = []
        for instruction in instructions:
            operation = instruction.operation
            if operation is None:
                self._in_scc = self._in_scc if instruction.pseudo == COPY else None
                fitted.append(instruction)
                continue
            if operation.writes_scc:
                is_test = not instruction.results or instruction.results[0] == "null"
                test = (operation, instruction.sources.copy()) if is_test else None
                if is_test and test == self._in_scc:
                    continue
                self._in_scc = test
            self._fit(instruction, operation)
        return fitted

    def _fit(self, instruction: Instruction, operation: Operation) -> None:
        sources = instruction.sources
        is_plain = operation.short is not None and not instruction.modifiers and not instruction.signs
        if is_plain and operation.swapped and _is_vgprs(sources[0]) and not _is_vgprs(sources[1]):
            sources[0], sources[1] = sources[1], sources[0]
            instruction.operation = operation = operation.swapped
        on_bus: list[object] = []
        needs_short_form = False
        for position in operation.fitting_order:
            slot, operand = operation.sources[position], sources[position]
            if isinstance(operand, str):
                continue
            words = _constant_words(operand)
            text, is_literal = slot.constant(words) if words else ("", False)
            if text and not is_literal:
                sources[position] = text
                instruction.tied = -1 if instruction.tied == position else instruction.tied
            elif position == instruction.tied:
                continue
            elif slot.takes_vgpr and (not slot.takes_sgpr or _is_vgprs(operand)):
                sources[position] = self._in_registers(operand, True)
            else:
                is_short = (
                    is_plain
                    and not slot.takes_literal
                    and self._has_short_literal(operation, sources, position)
                )
                literal = text if slot.takes_literal or is_short else ""
                sources[position] = self._scalar(operation, slot, operand, literal, on_bus)
                needs_short_form |= is_short and sources[position] == text
        if instruction.tied >= 0:
            result, old = instruction.results[0], sources[instruction.tied]
            self._fitted += copies(result, old)
            sources[instruction.tied] = result
        self._fitted.append(instruction)
        if needs_short_form and not operation.results[-1].takes_vgpr:
            mask = instruction.results[-1]
            instruction.results[-1] = vcc = self._code.fixed(len(mask), False, VCC)
            self._fitted += copies(mask, vcc)

    def _has_short_literal(self, operation: Operation, sources: list[MachineOperand], position: int) -> bool:
        """Before gfx10 only the short forms take one."""
        short = operation.short
        return bool(
            short and position == 0 and short.sources[0].takes_literal and all(map(_is_vgprs, sources[1:]))
        )

    def _scalar(
        self, operation: Operation, slot: Slot, operand: Parts, literal: str, on_bus: list[object]
    ) -> MachineOperand:
        """An instruction has one literal, and a vector one reads few scalars."""
        is_another = any(
            type(each) is tuple and type(each[0]) is str and each[0] != literal for each in on_bus
        )
        literal = "" if is_another else literal
        read = (literal, slot.dwords) if literal else operand
        if read not in on_bus:
            if slot.takes_vgpr and len(on_bus) >= operation.bus_limit:
                return self._in_registers(operand, True)
            on_bus.append(read)
        return literal or self._in_registers(operand, False)

    def _in_registers(self, operand: Parts, is_vector: bool) -> Parts:
        first = operand[0]
        if type(first) is Register and first.is_vector == is_vector and self._is_in_a_row(operand):
            return operand
        parts, position = self._copies.get((operand, is_vector), ((), 0))
        if not parts or len(self._fitted) - position > _LONGEST_REUSE:
            parts = self._before_loop(operand, is_vector) or self._gathered(
                operand, is_vector, self._block, self._fitted
            )
        self._copies[operand, is_vector] = parts, len(self._fitted)
        return parts

    def _is_in_a_row(self, operand: Parts) -> bool:
        if len(operand) == 1:
            return True
        first = operand[0]
        group, start = first.group, first.offset
        return tuple(group.members[start : start + len(operand)]) == operand and group.require(
            start, self._code.alignment(len(operand), first.is_vector)
        )

    def _before_loop(self, operand: Parts, is_vector: bool) -> Parts | None:
        loop = self._block.source.loop
        if loop is None or _is_vgprs(operand):
            return None
        latest = max([part.home for part in operand if type(part) is Register], default=0)
        places = []
        while loop is not None:
            places.append(loop.before)
            loop = loop.outer
        chosen = next((place for place in reversed(places) if latest <= place.index), None)
        if chosen is None:
            return None
        key, account = (chosen, operand, is_vector), (places[-1], is_vector)
        if key not in self._hoisted and self._spent[account] + len(operand) <= _MOST_HOISTED[is_vector]:
            self._spent[account] += len(operand)
            before = self._bodies[chosen]
            self._hoisted[key] = self._gathered(operand, is_vector, before, before.instructions)
        return self._hoisted.get(key)

    def _gathered(
        self, operand: Parts, is_vector: bool, block: MachineBlock, into: list[Instruction]
    ) -> Parts:
        """A register that is not yet part of a row joins this one itself, and the others are copied."""
        members: list[Register] = []
        for part in operand:
            is_free = type(part) is Register and part.is_vector == is_vector and part.group.width == 1
            if not is_free or part.group.is_fixed or part in members:
                into.append(copy(fresh := Register(is_vector, block.source.index), part))
                part = fresh
            members.append(part)
        Group(members, is_vector).modulus = self._code.alignment(len(members), is_vector)
        return tuple(members)
