"""Steps that move values between the lanes of a wave, or between a lane and a scalar register."""

from __future__ import annotations

import numpy as np

from wavesmith.emulator.numerics.formats import U32, U64, Array, join, select, single
from wavesmith.emulator.state.faults import NotEmulated
from wavesmith.emulator.state.waves import LANE_NUMBERS, Reader, Step, Waves
from wavesmith.emulator.steps import operands
from wavesmith.emulator.steps.dpp import from_lanes
from wavesmith.emulator.steps.operation import Operation
from wavesmith.emulator.steps.registry import builder


def _scalar_step(op: Operation, lane_of: Reader) -> Step:
    read, write = operands.bits_reader(op, op["src0"]), operands.run_writer(op, op.results[0])

    def step(waves: Waves) -> None:
        value = from_lanes(read(waves), lane_of(waves))
        write(waves, [value if single(value) is None else value[:1]])

    return step


@builder
def read_lane(op: Operation) -> Step:
    return _scalar_step(
        op, operands.then(operands.bits_reader(op, op["src1"]), lambda lane: lane % op.model.lanes)
    )


@builder
def read_first_lane(op: Operation) -> Step:
    """Lane 0, if all are off."""
    return _scalar_step(op, lambda waves: waves.mask(waves.exec_code).argmax(axis=1, keepdims=True))


@builder
def write_lane(op: Operation) -> Step:
    read, read_number = operands.bits_reader(op, op["src0"]), operands.bits_reader(op, op["src1"])
    code, lanes = op.code(op.results[0]), op.model.lanes

    def step(waves: Waves) -> None:
        is_chosen = LANE_NUMBERS[lanes] == read_number(waves) % lanes
        waves.registers[code] = select(is_chosen, read(waves), waves.registers[code])

    return step


def _gather(
    op: Operation, data: str, lanes_of: Reader, fetches_inactive: int, writes_zero: int = True
) -> Step:
    """A source lane that is off gives zero or, without `writes_zero`, leaves the result as it was."""
    read, code = operands.bits_reader(op, op[data]), op.code(op.results[0])

    def step(waves: Waves) -> None:
        lanes, active = lanes_of(waves), waves.active()
        value = from_lanes(read(waves), lanes)
        if active is not None and not fetches_inactive:
            is_valid = from_lanes(active, lanes)
            value = value * is_valid if writes_zero else select(is_valid, value, waves.registers[code])
        waves.write(code, value)

    return step


@builder
def permute_rows(op: Operation) -> Step:
    """Within rows of 16 lanes, or from the row `Distance` lanes away. `op_sel` is `fi` and `bound_ctrl`."""
    lane = LANE_NUMBERS[op.model.lanes]
    row, shifts = lane >> 4 << 4 ^ op.meaning["Distance"], (4 * (lane & 15)).astype(U64)
    selectors = [operands.bits_reader(op, operand) for operand in op.sources[1:]]

    def lanes_of(waves: Waves) -> Array:
        values = [read(waves) for read in selectors]
        return row | (join(*values) >> shifts if values[1:] else values[0]).astype(U32) & 15

    return _gather(op, "src0", lanes_of, op.value("op_sel") & 1, op.value("op_sel") & 2)


@builder
def exchange_halves(op: Operation) -> Step:
    if op.model.lanes == 32:
        return lambda waves: None
    return _gather(op, "src0", operands.Fixed(LANE_NUMBERS[64] ^ 32), fetches_inactive=True)


@builder
def exchange_rows(op: Operation) -> Step:
    """The odd runs of `Distance` lanes in the result trade places with the even ones in the source."""
    lane, distance = LANE_NUMBERS[op.model.lanes], op.meaning["Distance"]
    is_odd, partner = lane & distance != 0, lane ^ distance
    first, second = op.code(op.results[0]), op.code(op.sources[0])

    def step(waves: Waves) -> None:
        a, b = waves.registers[first], waves.registers[second]
        active = waves.active()
        is_valid = np.True_ if active is None or op.value("fi") else from_lanes(active, partner)
        writes = is_valid | bool(op.value("bound_ctrl"))
        waves.write(first, select(is_odd & writes, from_lanes(b, partner) * is_valid, a))
        waves.write(second, select(~is_odd & writes, from_lanes(a, partner) * is_valid, b))

    return step


@builder
def permute_groups(op: Operation) -> Step:
    """Within groups of src2 lanes, by src1. A lane whose source would lie outside keeps its own value."""
    lane, way = LANE_NUMBERS[op.model.lanes].astype(np.int64), op.meaning["Way"]
    read_amount, read_width = (operands.bits_reader(op, operand) for operand in op.sources[1:])

    def lanes_of(waves: Waves) -> Array:
        amount, width = read_amount(waves), np.clip(read_width(waves), 1, waves.lanes)
        first = lane - lane % width
        ways = {
            "bcast": first + amount % width,
            "up": lane - amount,
            "down": lane + amount,
            "xor": lane ^ amount,
        }
        # `xor` may reach into an earlier group.
        is_inside = (ways[way] < np.minimum(first + width, waves.lanes)) & (
            ways[way] >= first * (way != "xor")
        )
        return np.where(is_inside, ways[way], lane)

    return _gather(op, "src0", lanes_of, fetches_inactive=True)


@builder
def swizzle(op: Operation) -> Step:
    """RDNA3 manual, DS_SWIZZLE_B32. The offset is the pattern, which repeats every 32 lanes."""
    pattern, lane = op.value("offset"), LANE_NUMBERS[op.model.lanes].astype(np.intp)
    mask = pattern & 31
    if pattern >= 0xC000 and not op.has("swizzle_rotations"):
        raise NotEmulated("this pattern")
    if pattern >= 0xE000:
        reversed_lane = sum((lane >> bit & 1) << 4 - bit for bit in range(5))
        source = reversed_lane >> mask.bit_count() | lane & mask
    elif pattern >= 0xC000:
        source = lane & mask | lane + (pattern >> 5 & 31) * (-1 if pattern & 0x400 else 1) & ~mask
    elif pattern >= 0x8000:
        source = lane & ~3 | pattern >> 2 * (lane & 3) & 3
    else:
        source = (lane & mask | pattern >> 5 & 31) ^ pattern >> 10 & 31
    return _gather(op, "addr", operands.Fixed(source & 31 | lane & 32), fetches_inactive=False)


def _addressed_lanes(op: Operation) -> Reader:
    lane, offset = LANE_NUMBERS[op.model.lanes], op.value("offset")
    reach = 31 if op.has("permutes_within_32") else op.model.lanes - 1
    others = lane & 63 - reach
    return operands.then(
        operands.bits_reader(op, op["addr"]), lambda address: address + offset >> 2 & reach | others
    )


@builder
def gather_lanes(op: Operation) -> Step:
    return _gather(op, "data0", _addressed_lanes(op), op.meaning["FetchesInactive"])


@builder
def scatter_lanes(op: Operation) -> Step:
    """A lane that nothing is sent to gets zero. Of several senders the last wins."""
    targets, read, code = _addressed_lanes(op), operands.bits_reader(op, op["data0"]), op.code(op.results[0])

    def step(waves: Waves) -> None:
        senders, result = waves.selected(), np.zeros(waves.shape, U32)
        index = targets(waves) + np.arange(0, result.size, waves.lanes).reshape(-1, 1)
        result.put(senders.each(senders.pick(index)), senders.each(senders.pick(read(waves))))
        waves.write(code, result)

    return step
