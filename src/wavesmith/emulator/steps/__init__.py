"""Builds the step of an instruction: a function that applies it to waves.

A step does not depend on its address, so equal instructions share one. It reads all its sources before it
writes anything.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.diagnostics import DescriptionError, did_you_mean
from wavesmith.emulator.state.faults import Fault
from wavesmith.emulator.state.mode import INDEXES_VGPRS, SKIPS_VECTORS, VGPR_BANKS_SHIFT
from wavesmith.emulator.state.waves import Step, Waves
from wavesmith.emulator.steps import arithmetic, control, lanes, matrices, offsets  # noqa: F401
from wavesmith.emulator.steps.memory import access, atomics, formatted  # noqa: F401
from wavesmith.emulator.steps.operands import is_vector
from wavesmith.emulator.steps.operation import Allocation, Operation
from wavesmith.emulator.steps.registry import BUILDERS

if TYPE_CHECKING:
    from wavesmith.emulator.steps.meanings import Model
    from wavesmith.encoding.instruction import Instruction

# The bit of `m0` that has the index added to each operand.
_INDEXED = {"src0": 12, "src1": 13, "src2": 14, "vdst": 15}


def build_step(instruction: Instruction, model: Model, allocation: Allocation, mode: int) -> Step:
    """Raises `Fault` if the instruction cannot be run exactly."""
    banks = mode >> VGPR_BANKS_SHIFT & 0xFF if "vgpr_banks" in model.traits else 0
    in_banks = _bank_offsets(instruction, model, banks) if banks else None
    operations = []
    for half, row in enumerate(instruction.form.rows):
        if row.mnemonic not in model.meanings:
            raise Fault(f"this instruction is not emulated: no meaning names `{row.mnemonic}`")
        op = Operation(instruction, half, model.meanings[row.mnemonic], model, allocation, mode)
        operations.append(op.displaced(in_banks) if in_banks else op)
    with np.errstate(all="ignore"):
        return _dual(*operations) if len(operations) == 2 else _single(operations[0])


def _build(op: Operation) -> Step:
    name = op.meaning["Step"]
    if name not in BUILDERS:
        raise DescriptionError(f"the emulator has no step `{name}`{did_you_mean(name, BUILDERS)}")
    try:
        return BUILDERS[name](op)
    except DescriptionError as error:
        raise DescriptionError(f"in the meaning of `{op.row.mnemonic}`: {error.message}") from None


def _single(op: Operation) -> Step:
    relative: list[str] = op.meaning["Relative"]
    if relative:
        # With two offsets, each has ten bits.
        mask, shift = (0x3FF, 16) if op.meaning["HasTwoOffsets"] else (0xFFFFFFFF, 0)
        return _by_m0(op, lambda m0: {name: m0 >> shift * (name != "src0") & mask for name in relative})
    if op.has("vgpr_indexing") and op.row.format.startswith("VOP") and op.mode & INDEXES_VGPRS:
        bits = {name: bit for name, bit in _INDEXED.items() if name in op and is_vector(op[name])}
        return _by_m0(op, lambda m0: {name: m0 & 0xFF for name, bit in bits.items() if m0 >> bit & 1})
    if op.has("vgpr_indexing") and op.mode & SKIPS_VECTORS and not op.row.format.startswith("S"):
        return control.nothing(op)
    return _build(op)


def _by_m0(op: Operation, offsets_for: Callable[[int], dict[str, int]]) -> Step:
    """For an instruction whose register numbers depend on `m0`."""
    m0 = op.model.codes["m0"]
    variant = functools.lru_cache(maxsize=256)(lambda value: _build(op.displaced(offsets_for(value))))
    return lambda waves: variant(waves.uniform(waves.registers[m0]))(waves)


def _bank_offsets(instruction: Instruction, model: Model, banks: int) -> dict[str, int]:
    """The mode register has the result's two bits first, and the description has them last."""
    from wavesmith.analysis.flow.banks import in_operand_order, operand_offsets
    from wavesmith.analysis.model.machine import model_of

    machine = model_of(model.gpu, strict=False, replay=False)
    added = operand_offsets(machine, machine[bytes(instruction)].shape, in_operand_order(banks))
    return {each.name: added.get(each.name, 0) for each in instruction.operands if is_vector(each)}


def _dual(first: Operation, second: Operation) -> Step:
    run_first, run_second = _build(first), _build(second)
    start = first.code(first.results[0])
    codes = range(start, start + first.results[0].registers[0].count)

    def step(waves: Waves) -> None:
        registers = waves.registers
        before = {code: registers[code] for code in codes}
        run_first(waves)
        after = {code: registers[code] for code in codes}
        registers.update(before)
        run_second(waves)
        registers.update(after)

    return step
