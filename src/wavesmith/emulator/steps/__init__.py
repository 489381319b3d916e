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
from wavesmith.emulator.state.faults import NotEmulated
from wavesmith.emulator.state.waves import Step, Waves
from wavesmith.emulator.steps import arithmetic, control, lanes, matrices  # noqa: F401
from wavesmith.emulator.steps.memory import access, atomics, formatted  # noqa: F401
from wavesmith.emulator.steps.operation import (
    INDEXES_VGPRS,
    SKIPS_VECTORS,
    VGPR_BANKS_SHIFT,
    Allocation,
    Operation,
)
from wavesmith.emulator.steps.registry import BUILDERS

if TYPE_CHECKING:
    from wavesmith.emulator.steps.meanings import Model
    from wavesmith.encoding.instruction import Instruction

# Which of the mode's four pairs of bank bits an operand takes.
_BANKS = {
    "vdst": 0,
    "src0": 1,
    "src1": 2,
    "src2": 3,
    "addr": 1,
    "vaddr": 1,
    "data0": 2,
    "data1": 3,
    "vdata": 2,
}
_INDEXED = ("src0", "src1", "src2", "vdst")


def build_step(instruction: Instruction, model: Model, allocation: Allocation, mode: int) -> Step:
    """Raises `Fault` if the instruction cannot be run exactly."""
    operations = []
    for half, row in enumerate(instruction.form.rows):
        if row.mnemonic not in model.meanings:
            raise NotEmulated
        op = Operation(instruction, half, model.meanings[row.mnemonic], model, allocation, mode)
        operations.append(_in_banks(op) if op.has("vgpr_banks") else op)
    with np.errstate(all="ignore"):
        return _dual(*operations) if len(operations) == 2 else _single(operations[0])


def _build(op: Operation) -> Step:
    name = op.meaning["Step"]
    if name not in BUILDERS:
        raise DescriptionError(f"the emulator has no step `{name}`{did_you_mean(name, BUILDERS)}")
    return BUILDERS[name](op)


def _single(op: Operation) -> Step:
    relative: list[str] = op.meaning["Relative"]
    if relative:
        # With two offsets, each has ten bits.
        mask, shift = (0x3FF, 16) if op.meaning["HasTwoOffsets"] else (0xFFFFFFFF, 0)
        return _by_m0(op, lambda m0: {name: m0 >> shift * (name != "src0") & mask for name in relative})
    if op.has("vgpr_indexing") and op.row.format.startswith("VOP") and op.mode & INDEXES_VGPRS:
        vectors = [
            name for name in _INDEXED if op.names_register(name) and op[name].registers[0].file in ("v", "a")
        ]
        return _by_m0(
            op, lambda m0: {name: m0 & 0xFF for name in vectors if m0 >> 12 + _INDEXED.index(name) & 1}
        )
    if op.has("vgpr_indexing") and op.mode & SKIPS_VECTORS and not op.row.format.startswith("S"):
        return control.nothing(op)
    return _build(op)


def _by_m0(op: Operation, offsets_for: Callable[[int], dict[str, int]]) -> Step:
    """For an instruction whose register numbers depend on `m0`."""
    m0 = op.model.codes["m0"]
    variant = functools.lru_cache(maxsize=256)(lambda value: _build(op.displaced(offsets_for(value))))
    return lambda waves: variant(waves.uniform(waves.registers[m0]))(waves)


def _in_banks(op: Operation) -> Operation:
    banks = _BANKS | ({"vdata": 0} if "srsrc" in op else {})
    if "imm" in op and op.sources[1] is op["imm"]:
        banks["src1"] = banks["src2"]
    return op.displaced(
        {
            name: (op.mode >> VGPR_BANKS_SHIFT + 2 * bank & 3) << 8
            for name, bank in banks.items()
            if op.names_register(name) and op[name].registers[0].file == "v"
        }
    )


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
