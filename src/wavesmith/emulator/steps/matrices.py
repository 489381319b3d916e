"""Matrix products: MFMA, WMMA and their sparse and scaled kin. They run in all lanes, whatever `exec` is.

A layout is an array, indexed like the matrix, of where each element lies: `item * lanes + lane`, where the
items of a lane are its registers cut into elements.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.emulator.functions import Context, chain
from wavesmith.emulator.functions.conversions import power_in
from wavesmith.emulator.functions.integers import with_sign
from wavesmith.emulator.numerics.formats import F32, U32, Array, Float, Type, halves, pack, unpack
from wavesmith.emulator.numerics.rounding import NEAREST, narrow
from wavesmith.emulator.state.faults import Fault, NotEmulated
from wavesmith.emulator.state.mode import SATURATES_HALVES
from wavesmith.emulator.state.waves import Reader, Step, Waves
from wavesmith.emulator.steps import layouts, operands
from wavesmith.emulator.steps.arithmetic import INPUT, flusher
from wavesmith.emulator.steps.operation import Operation
from wavesmith.emulator.steps.registry import builder

if TYPE_CHECKING:
    from wavesmith.encoding.instruction import Operand

# As `cbsz` and `blgp` number them, where they name a format.
_FORMATS = ("fp8", "bf8", "fp6", "bf6", "fp4")
_SCALE_BLOCK = 32
_XF32_MASK = 0xFFFFE000


def _dwords_reader(op: Operation, operand: Operand, type: Type, count: int) -> Callable[[Waves], list[Array]]:
    if operand.register:
        return operands.run_reader(op, operand)
    bits = operands.bits_reader(op, operand, is_wide=type.bits == 64)
    if type.bits == 64:
        return lambda waves: list(halves(bits(waves))) * count
    # A constant stands for every element.
    return lambda waves: [bits(waves) if type.bits == 32 else (bits(waves) & 0xFFFF) * 0x10001] * count


def _matrix_reader(op: Operation, operand: Operand, type: Type, layout: Array) -> Reader:
    """With the waves along the first axis."""
    lanes = op.model.lanes
    count = int(layout.max()) // lanes + 1
    dwords = _dwords_reader(op, operand, type, count)

    def read(waves: Waves) -> Array:
        items = unpack(dwords(waves), type, count)
        items = np.broadcast_to(items, (*items.shape[:2], lanes)).swapaxes(0, 1)
        return items.reshape(len(items), -1).take(layout, axis=1)

    return read


def _negations(op: Operation) -> int:
    """A product of doubles has a bit for each source in the field of `blgp`."""
    return op.value("blgp") if "blgp" in op and op["blgp"].text.startswith("neg") else 0


def _factor_type(op: Operation, position: int) -> Type:
    name = op.meaning["Sources"][position]
    if name == "any":
        chosen = op.value(("cbsz", "blgp")[position], op.value(("matrix_a_fmt", "matrix_b_fmt")[position]))
        if chosen >= len(_FORMATS):
            raise Fault(f"{chosen} is not a number format")
        name = _FORMATS[chosen]
    return op.model.type("f32" if name == "xf32" else name)


def _expanded(op: Operation, packed: Reader, layout: Array) -> Reader:
    """Puts each value of a sparse factor where its two index bits say, among four."""
    lanes = op.model.lanes
    per_lane = int(layout.max()) // lanes + 1
    sets = max(32 // (2 * per_lane), 1)
    key = op.value("index_key")
    if "abid" in op and not op.value("cbsz") & 3:
        key = op.value("abid") % sets
    indices = _matrix_reader(op, op["src2"], op.model.type("u2"), layout + key * per_lane * lanes)

    def read(waves: Waves) -> Array:
        values = packed(waves)[..., None] * (indices(waves)[..., None] == np.arange(4))
        return (values[..., 0::2, :] + values[..., 1::2, :]).reshape(*values.shape[:-2], -1)

    return read


def _factor_reader(op: Operation, position: int, shape: layouts.Product) -> Reader:
    """As doubles, indexed by wave, block, row (or for B column) and depth."""
    type, operand = _factor_type(op, position), op.sources[position]
    layout = layouts.factor(op, shape, position, type)
    read = _matrix_reader(op, operand, type, layout)
    low, high = (op.value(name) >> position & 1 for name in ("neg_lo", "neg_hi"))
    if not type.is_float:
        read = operands.then(read, (lambda values: with_sign(values, type.bits, True)) if low else None)
    elif low or high or _negations(op) >> position & 1:
        is_high = (layout // op.model.lanes % 2 == 1) & (type.bits == 16)
        is_negated = np.where(is_high, high, low) | _negations(op) >> position & 1
        signs = np.where(is_negated, -1, 1).astype(type.dtype)
        read = operands.then(read, lambda values: values * signs)
    if op.meaning["Sources"][position] == "xf32":
        read = operands.then(read, lambda values: (values.view(U32) & _XF32_MASK).view(np.float32))
    may_flush = type is F32 or (type.bits == 16 and op.has("matrix_cores_flush_halves"))
    flush = flusher(op, type, INPUT) if may_flush else None
    read = operands.then(read, flush, lambda values: values.astype(np.float64))
    if shape.is_sparse and position == 0:
        return _expanded(op, read, layout)
    return _scaled(op, position, shape, read) if "scale0" in op else read


def _scaled(op: Operation, position: int, shape: layouts.Product, read: Reader) -> Reader:
    """Each run of 32 along the depth has an exponent, in one byte of one lane."""
    if "cbsz" not in op:
        raise NotEmulated
    byte = (op.value("op_sel") >> position & 1) + 2 * (op.value("op_sel_hi") >> position & 1)
    row, depth = np.indices((shape.rows, shape.depth))
    layout = byte * op.model.lanes + row + shape.rows * (depth // _SCALE_BLOCK)
    exponents = _matrix_reader(
        op, op[f"scale{position}"], op.model.type("u8"), layout[None, :, ::_SCALE_BLOCK]
    )
    return lambda waves: read(waves) * power_in(exponents(waves)).repeat(_SCALE_BLOCK, axis=-1)


def _multiplier(op: Operation, result: Type) -> Callable[[Array, Array, Array], Array]:
    if op.meaning["Sources"][0] in ("f32", "f64"):
        fused = chain(["fused_multiply_add"], Context(result, result, 0, NEAREST))

        def in_sequence(a: Array, b: Array, total: Array) -> Array:
            for k in range(a.shape[-1]):
                total = fused(a[..., :, None, k], b[..., None, :, k], total)
            return total

        return in_sequence
    if isinstance(result, Float):
        saturates = bool(op.mode & SATURATES_HALVES) and ("cbsz" in op or result.bits == 16)
        return lambda a, b, c: narrow(a @ b.swapaxes(-1, -2) + c, result, NEAREST, saturates)
    clamps = op.value("clamp")

    def of_integers(a: Array, b: Array, c: Array) -> Array:
        total = (a @ b.swapaxes(-1, -2)).astype(np.int64) + c
        return np.clip(total, result.lowest, result.largest) if clamps else total

    return of_integers


@builder
def multiply_matrices(op: Operation) -> Step:
    rows, depth, blocks = op.meaning["Shape"]
    shape, lanes = layouts.Product(rows, depth, blocks, bool(op.meaning["IsSparse"])), op.model.lanes
    result, addend = op.model.type(op.meaning["Result"]), op.model.type(op.meaning["Sources"][2])
    read_a, read_b = (_factor_reader(op, position, shape) for position in range(2))
    source = op.results[0] if shape.is_sparse else op["src2"]
    read_c = _matrix_reader(op, source, addend, layouts.result(op, shape, addend))
    if addend.is_float and op.value("neg_hi") & 4:
        read_c = operands.then(read_c, np.abs)
    if addend.is_float and (op.value("neg_lo") | _negations(op)) & 4:
        read_c = operands.then(read_c, np.negative)
    multiply, layout = _multiplier(op, result), layouts.result(op, shape, result).reshape(-1)
    code, count = op.code(op.results[0]), op.results[0].registers[0].count * 32 // result.bits
    # gfx11 gives a 16-bit element half a register, and keeps the other half.
    old = operands.run_reader(op, op.results[0]) if len(layout) < count * lanes else None

    def step(waves: Waves) -> None:
        total = multiply(read_a(waves), read_b(waves), read_c(waves))
        items = np.empty((len(waves.rows) if old else len(total), count, lanes), result.dtype)
        if old:
            items[:] = unpack(old(waves), result, count).swapaxes(0, 1)
        items.reshape(len(items), -1)[:, layout] = total.reshape(len(total), -1)
        waves.registers.update(enumerate(pack(np.ascontiguousarray(items.swapaxes(0, 1)), result), code))

    return step
