"""Reads sources and writes results, with every modifier that stands between a register and a value.

All choices are made when a reader or writer is built, so a plain operand costs one lookup.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.emulator.numerics.formats import BOOL, U32, U64, Array, Type, constant, pack, stack, unpack
from wavesmith.emulator.state.faults import NotEmulated
from wavesmith.emulator.state.memory import PRIVATE_APERTURE, SHARED_APERTURE
from wavesmith.emulator.state.waves import SCC, ZERO, Reader, Waves, Writer

if TYPE_CHECKING:
    from wavesmith.emulator.steps.meanings import Shape
    from wavesmith.emulator.steps.operation import Operation
    from wavesmith.encoding.instruction import Operand

Stage = Callable[[Array], Array]
RunWriter = Callable[[Waves, Sequence[Array]], None]

# The first bit and the width of each SDWA selector.
_SELECTORS = [(0, 8), (8, 8), (16, 8), (24, 8), (0, 16), (16, 16), (0, 32)]
_WHOLE = 6
_PAD, _EXTEND_SIGN, _PRESERVE = range(3)
_APERTURES = {
    "src_shared_base": SHARED_APERTURE,
    "src_shared_limit": SHARED_APERTURE | 0xFFFFFFFF,
    "src_private_base": PRIVATE_APERTURE,
    "src_private_limit": PRIVATE_APERTURE | 0xFFFFFFFF,
    "src_flat_scratch_base_lo": PRIVATE_APERTURE,
    "src_flat_scratch_base_hi": PRIVATE_APERTURE >> 32,
}


class Fixed:
    """A reader whose value is known when it is built."""

    def __init__(self, value: Array) -> None:
        self.value = value

    def __call__(self, waves: Waves) -> Array:
        return self.value


def then(read: Reader, *stages: Stage | None) -> Reader:
    for stage in filter(None, stages):
        read = Fixed(stage(read.value)) if isinstance(read, Fixed) else _staged(read, stage)
    return read


def _staged(read: Reader, stage: Stage) -> Reader:
    return lambda waves: stage(read(waves))


def is_vector(operand: Operand) -> bool:
    return operand.register is not None and operand.register.file in ("v", "a")


def bits_reader(op: Operation, operand: Operand, is_wide: bool = False, is_signed: bool = False) -> Reader:
    """One dword, or two as a `uint64`. `is_signed` says how a 32-bit literal is extended."""
    register = operand.register
    value = operand.value or 0
    if register is None:
        is_short_literal = op.instruction.size - op.instruction.form.plan.size == 4
        if is_wide and is_signed and is_short_literal and value >> 31 == 1:
            value -= 1 << 32
    elif register.name == "null" or register.name in _APERTURES:
        value = _APERTURES.get(register.name, 0)
    elif register.name.startswith("src_"):
        return then(_state_reader(op, register.name), lambda state: state.astype(U64 if is_wide else U32))
    else:
        code = op.code(operand)
        return (lambda waves: waves.pair(code)) if is_wide else lambda waves: waves.registers[code]
    return Fixed(constant(value % (1 << 64), U64) if is_wide else constant(value % (1 << 32)))


def _state_reader(op: Operation, name: str) -> Reader:
    if name == "src_scc":
        return lambda waves: waves.registers[SCC]
    if name not in ("src_vccz", "src_execz"):
        raise NotEmulated(f"`{name}`")
    return is_zero_reader(op, name.removeprefix("src_").removesuffix("z"))


def is_zero_reader(op: Operation, mask: str) -> Reader:
    code = op.model.codes[mask]
    if op.model.lanes == 32:
        return lambda waves: waves.registers[code] == 0
    return lambda waves: waves.registers[code] | waves.registers[code + 1] == 0


def run_reader(op: Operation, operand: Operand) -> Callable[[Waves], list[Array]]:
    """Every dword of a run of registers."""
    assert operand.register
    if operand.text == "null":
        zeros = [ZERO] * operand.register.count
        return lambda waves: zeros
    codes = range(op.code(operand), op.code(operand) + operand.register.count)
    return lambda waves: [waves.registers[code] for code in codes]


def mask_reader(op: Operation, operand: Operand) -> Reader:
    """A bool for each lane."""
    if operand.register is None or operand.text == "null":
        bits = (operand.value or 0) % (1 << 64) >> np.arange(op.model.lanes, dtype=U64) & 1
        return Fixed(bits.astype(np.bool_).reshape(1, -1))
    if operand.text.startswith("src_"):
        raise NotEmulated(f"`{operand.text}` as a lane mask")
    code = op.code(operand)
    return lambda waves: waves.mask(code)


def _position(operand: Operand) -> int:
    """Of the operand's bit in `op_sel` and its kin."""
    return {"src0": 0, "src1": 1, "src2": 2}.get(operand.name, 3)


def _part(op: Operation, operand: Operand, shape: Shape) -> int:
    """Which half or byte of its register a narrow operand is."""
    if shape.part is not None:
        return shape.part
    selects, position = op.value("op_sel"), _position(operand)
    if shape.bits == 16:
        return operand.is_high_half or selects >> position & 1
    if shape.bits == 8 and shape.type.is_float:
        return op.value("byte_sel", selects >> 2 if operand.is_result else selects & 3)
    return 0


def _selected(op: Operation, operand: Operand) -> Stage | None:
    first, width = _SELECTORS[op.value(f"{operand.name}_sel", _WHOLE)]
    if width == 32:
        return None
    if operand.sext:
        return lambda bits: ((bits << 32 - first - width).view(np.int32) >> 32 - width).view(U32)
    return lambda bits: bits >> first & (1 << width) - 1


def _signs(operand: Operand, shape: Shape, negates: int) -> Stage | None:
    if not (operand.abs or operand.neg or negates):
        return None
    signs = sum(1 << shape.type.bits * (i + 1) - 1 for i in range(shape.elements or 1))
    kept = (1 << max(shape.bits, 32)) - 1 ^ signs * operand.abs
    flipped = signs * bool(operand.neg or negates)
    return lambda bits: bits & kept ^ flipped


def source_reader(op: Operation, operand: Operand, shape: Shape, bits: Reader | None = None) -> Reader:
    """The value, with its elements along a first axis if it has any. `bits` stands in for the register."""
    type, count = shape.type, shape.elements
    if type is BOOL:
        return mask_reader(op, operand)
    if count and shape.bits > 32:
        if count == 2 and type.bits == 32 and "op_sel_hi" in op:
            return _pair_reader(op, operand, type, bits_reader(op, operand, is_wide=True))
        if operand.register is None or operand.register.count * 32 < shape.bits:
            return then(bits_reader(op, operand, is_wide=True), lambda whole: _split(whole, type, count))
        dwords = run_reader(op, operand)
        return lambda waves: unpack(dwords(waves), type, count)
    bits = bits or bits_reader(op, operand, type.bits == 64, type.is_signed and not type.is_float)
    if count == 2 and type.bits == 16 and "op_sel_hi" in op:
        return _pair_reader(op, operand, type, bits)
    shift = _part(op, operand, shape) * shape.bits
    negates = op.value("neg_lo") >> _position(operand) & (type.is_float and not count)
    shifted: Stage | None = (lambda whole: whole >> shift) if shift else None
    bits = then(bits, _selected(op, operand), shifted, _signs(operand, shape, negates))
    if count:
        return then(bits, lambda whole: unpack([whole], type, count))
    return bits if type.bits >= 32 and not type.is_signed else then(bits, type.decode)


def _split(whole: Array, type: Type, count: int) -> Array:
    return unpack([whole.astype(U32), (whole >> 32).astype(U32)], type, count)


def _pair_reader(op: Operation, operand: Operand, type: Type, bits: Reader) -> Reader:
    """VOP3P picks and negates each element by itself."""
    position = _position(operand)
    picks = [op.value(name) >> position & 1 for name in ("op_sel", "op_sel_hi")]
    flips = [(op.value(name) >> position & 1) << type.bits - 1 for name in ("neg_lo", "neg_hi")]
    if type.bits == 32 and op.has("scalar_pairs_splat") and not is_vector(operand):
        picks = [0, 0]
    if type.bits == 32 and is_vector(operand):
        codes = [op.code(operand) + pick for pick in picks]

        def elements(waves: Waves) -> Array:
            return stack([waves.registers[code] for code in codes])

        picked: Reader = elements
    else:
        shifts = np.array(picks, U32).reshape(2, 1, 1) * type.bits
        picked = then(bits, lambda whole: (whole >> shifts).astype(U32, copy=False))
    signs = np.array(flips, U32).reshape(2, 1, 1)
    return then(picked, (lambda both: both ^ signs) if any(flips) else None, type.decode)


def run_writer(op: Operation, operand: Operand) -> RunWriter:
    """A vector register is written in the active lanes only."""
    assert operand.register
    if operand.text == "null":
        return lambda waves, dwords: None
    if operand.text.startswith("src_"):
        raise NotEmulated(f"writing to `{operand.text}`")
    code = op.code(operand)
    if not is_vector(operand):
        return lambda waves, dwords: waves.registers.update(enumerate(dwords, code))

    def write(waves: Waves, dwords: Sequence[Array]) -> None:
        for number, dword in enumerate(dwords, code):
            waves.write(number, dword)

    return write


def mask_writer(op: Operation, operand: Operand) -> Writer:
    if operand.text == "null":
        return lambda waves, bits: None
    code = op.code(operand)
    return lambda waves, bits: waves.write_mask(code, bits)


def result_writer(op: Operation, operand: Operand, shape: Shape, keeps_rest: bool = False) -> Writer:
    """`keeps_rest` says that a narrow result leaves the other bits of a vector register alone."""
    assert operand.register
    type, write_run = shape.type, run_writer(op, operand)
    if operand.text == "null":
        return lambda waves, value: None
    code = op.code(operand)
    if shape.elements and shape.bits > 32:
        return lambda waves, value: write_run(waves, pack(value, type))
    encode: Stage = (lambda value: pack(value, type)[0]) if shape.elements else type.encode
    if shape.bits == 64:
        write_pair = Waves.write_pair if is_vector(operand) else Waves.bind_pair
        return lambda waves, value: write_pair(waves, code, encode(value))
    if not is_vector(operand):
        return lambda waves, value: waves.registers.__setitem__(code, encode(value))

    first, width = _part(op, operand, shape) * shape.bits, shape.bits
    unused = _PRESERVE if keeps_rest else _PAD
    if "dst_sel" in op.instruction.modifiers:  # a conversion from an 8-bit float has only its bits
        first, width = _SELECTORS[op.value("dst_sel")]
        unused = op.value("dst_unused")
    if width == 32 or (unused == _PAD and not first and width == shape.bits):
        return lambda waves, value: waves.write(code, encode(value))
    field = (1 << width) - 1 << first

    def write_part(waves: Waves, value: Array) -> None:
        bits = encode(value) << 32 - width
        if unused == _EXTEND_SIGN:
            bits = (bits.view(np.int32) >> 32 - width - first).view(U32)
        else:
            bits = bits >> 32 - width - first
        waves.write(
            code, bits | waves.registers[code] & (field ^ 0xFFFFFFFF) if unused == _PRESERVE else bits
        )

    return write_part
