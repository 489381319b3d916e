"""Branches, calls, barriers, and the hardware registers.

Memory is never late here, so waits do nothing. Finding one that is missing is the checker's job.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from wavesmith.emulator.numerics.formats import U64, Array, constant, halves, single
from wavesmith.emulator.state.faults import Fault, NotEmulated
from wavesmith.emulator.state.memory import PRIVATE_APERTURE, SHARED_APERTURE
from wavesmith.emulator.state.mode import INDEXES_VGPRS, SKIPS_VECTORS, VGPR_BANKS_SHIFT
from wavesmith.emulator.state.waves import SCC, SCRATCH_BASE, ZERO, Reader, Step, Waves
from wavesmith.emulator.steps import operands
from wavesmith.emulator.steps.operation import Operation
from wavesmith.emulator.steps.registry import builder

_GROUP_BARRIER = 0xFFFF
_FARTHEST = (1 << 62) - 1


@builder
def nothing(op: Operation) -> Step:
    return lambda waves: None


@builder
def end(op: Operation) -> Step:
    def step(waves: Waves) -> bool:
        waves.batch.end(waves)
        return True

    return step


@builder
def stop(op: Operation) -> Step:
    reason = op.meaning["Reason"]
    if op.sources and op.sources[0].value in op.meaning["Unless"]:
        return nothing(op)

    def step(waves: Waves) -> None:
        raise Fault(reason)

    return step


def _going_on(distance: int) -> Step:
    def step(waves: Waves) -> None:
        waves.pc += distance

    return step


@builder
def branch(op: Operation) -> Step:
    """Taken if the `Condition` register is zero, or with `IfZero` off if it is not."""
    distance = op.instruction.branch_offset or 0
    condition, if_zero = op.meaning["Condition"], op.meaning["IfZero"]
    if not condition:
        return _going_on(distance if if_zero else 0)
    is_zero: Reader = operands.then(lambda waves: waves.registers[SCC], np.logical_not)
    if condition != "scc":
        is_zero = operands.is_zero_reader(op, condition)

    def step(waves: Waves) -> bool:
        zeros = is_zero(waves)
        count = zeros.item() if zeros.size == 1 else np.count_nonzero(zeros)
        if 0 < count < zeros.size:
            waves.targets = waves.pc + distance * (zeros[:, 0] == if_zero)
            return True
        if bool(count) == if_zero:
            waves.pc += distance
        return False

    return step


@builder
def jump(op: Operation) -> Step:
    """Saves the next address if it has a result, and goes to the source if it has one."""
    save = operands.run_writer(op, op.results[0]) if op.results else None
    distance, is_relative = op.instruction.branch_offset or 0, op.meaning["IsRelative"]
    read = operands.bits_reader(op, op["src0"], is_wide=True, is_signed=is_relative) if "src0" in op else None

    def step(waves: Waves) -> bool:
        start = np.uint64(waves.pc * is_relative)
        targets = read(waves) + start if read else constant(max(waves.pc + distance, 0), U64)
        if save:
            save(waves, halves(constant(waves.pc, U64)))
        targets = np.minimum(targets, _FARTHEST)
        if (target := single(targets)) is None:
            waves.targets = targets[:, 0]
            return True
        waves.pc = target
        return False

    return step


@builder
def barrier(op: Operation) -> Step:
    signals, waits, tells = op.meaning["Signals"], op.meaning["Waits"], "scc" in op.row.defs
    if op.sources and (op.sources[0].value or 0) & 0xFFFF != _GROUP_BARRIER:
        raise NotEmulated("a barrier other than the work-group's")

    def step(waves: Waves) -> bool:
        if signals and waits and waves.are_whole_groups:
            return False
        if signals:
            is_first = waves.batch.signal(waves)
            if tells:
                waves.registers[SCC] = is_first.reshape(-1, 1)
        return bool(waits) and waves.batch.wait(waves)

    return step


@builder
def send_message(op: Operation) -> Step:
    if not any(f"({name})" in op.sources[0].text for name in op.meaning["Messages"]):
        raise NotEmulated("this message")
    return read_clock(op) if op.results else nothing(op)


def _clock(waves: Waves) -> Array:
    """There is no time here. This only ever grows, as a clock would."""
    return constant(waves.batch.tick(), U64)


@builder
def read_clock(op: Operation) -> Step:
    write, count = operands.run_writer(op, op.results[0]), op.results[0].registers[0].count
    return lambda waves: write(waves, halves(_clock(waves))[:count])


def _mode_setter(first: int, width: int, read: Callable[[Waves], int]) -> Step:
    field = (1 << width) - 1 << first
    return lambda waves: waves.set_mode(waves.mode & ~field | read(waves) << first & field & 0xFFFFFFFF)


@builder
def set_mode_field(op: Operation) -> Step:
    value = op.value("simm16")
    return _mode_setter(op.meaning["FirstBit"], op.meaning["Width"], lambda waves: value)


@builder
def set_vgpr_banks(op: Operation) -> Step:
    """The immediate has the result's bits last, and the mode register has them first."""
    value = op.value("simm16") & 0xFF
    return _mode_setter(VGPR_BANKS_SHIFT, 8, lambda waves: value << 2 | value >> 6)


@builder
def set_vector_skip(op: Operation) -> Step:
    bits, position = (operands.bits_reader(op, operand) for operand in op.sources)
    first = SKIPS_VECTORS.bit_length() - 1
    return _mode_setter(first, 1, lambda waves: waves.uniform(bits(waves) >> (position(waves) & 31) & 1))


@builder
def set_indexing(op: Operation) -> Step:
    """`m0` takes the index in its low byte and the operands to index in bits 12 to 15, as far as given."""
    m0, index = op.model.codes["m0"], operands.bits_reader(op, op["src0"]) if "src0" in op else None
    chosen = next((op.value(name) for name in ("src1", "simm16") if name in op), None)

    def step(waves: Waves) -> None:
        value = waves.registers[m0]
        if index:
            value = value & 0xFFFFFF00 | index(waves) & 0xFF
        if chosen is not None:
            value = value & 0xFFFF0FFF | chosen << 12
        waves.registers[m0] = value
        if index and chosen is not None:
            waves.set_mode(waves.mode | INDEXES_VGPRS)

    return step


def _hardware_field(op: Operation) -> tuple[str, int, int]:
    """The part that the register plays, and the first bit and width of the field."""
    name = op["simm16"].text.removeprefix("hwreg(").split(",")[0].removesuffix(")")
    roles = {each: row["Role"] for row in op.model.gpu.tables.rows("HardwareRole") for each in row["Names"]}
    if name.removeprefix("HW_REG_") not in roles:
        raise NotEmulated(f"the hardware register {name}")
    value = op.value("simm16")
    return roles[name.removeprefix("HW_REG_")], value >> 6 & 31, (value >> 11 & 31) + 1


@builder
def read_hardware_register(op: Operation) -> Step:
    role, first, width = _hardware_field(op)
    readers: dict[str, Reader] = {
        "mode": operands.Fixed(constant(op.mode)),
        "zero": operands.Fixed(ZERO),
        "apertures": operands.Fixed(constant(PRIVATE_APERTURE >> 48 | SHARED_APERTURE >> 48 << 16)),
        "scratch_low": lambda waves: waves.registers[SCRATCH_BASE],
        "scratch_high": lambda waves: waves.registers[SCRATCH_BASE + 1],
        "clock_low": lambda waves: halves(_clock(waves))[0],
        "clock_high": lambda waves: halves(_clock(waves))[1],
    }
    if role not in readers:
        raise NotEmulated("reading this hardware register")
    read, write = readers[role], operands.run_writer(op, op.results[0])
    return lambda waves: write(waves, [read(waves) >> first & (1 << width) - 1])


@builder
def write_hardware_register(op: Operation) -> Step:
    role, first, width = _hardware_field(op)
    read = operands.bits_reader(op, op.sources[1])
    if role == "mode":
        return _mode_setter(first, width, lambda waves: waves.uniform(read(waves) & (1 << width) - 1))
    if role == "scheduling":
        return nothing(op)
    if role not in ("scratch_low", "scratch_high") or width != 32:
        raise NotEmulated("writing this hardware register")
    code = SCRATCH_BASE + (role == "scratch_high")
    return lambda waves: waves.registers.__setitem__(code, read(waves))
