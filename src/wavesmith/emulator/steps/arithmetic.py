"""Steps that compute a value from sources: scalar, vector, packed and mixed, in every encoding."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.diagnostics import DescriptionError
from wavesmith.emulator.functions import Context, chain
from wavesmith.emulator.numerics.formats import BOOL, F16, F32, F64, Array, Float, Type, constant
from wavesmith.emulator.state.faults import NotEmulated
from wavesmith.emulator.state.mode import CLAMPS_NAN, DENORMAL_SHIFT, IEEE
from wavesmith.emulator.state.waves import LANE_NUMBERS, SCC, Reader, Step, Waves, Writer
from wavesmith.emulator.steps import dpp, operands
from wavesmith.emulator.steps.operands import Fixed, Stage, is_vector, then
from wavesmith.emulator.steps.operation import Operation
from wavesmith.emulator.steps.registry import builder

if TYPE_CHECKING:
    from wavesmith.emulator.steps.meanings import Shape
    from wavesmith.encoding.instruction import Operand

INPUT, OUTPUT = 1, 2
_OUTPUT_FACTORS = (1, 2, 4, 0.5)


def flusher(op: Operation, type: Type, side: int) -> Stage | None:
    """`side` is the bit of the denormal mode that would allow them."""
    if not isinstance(type, Float) or type not in (F16, F32, F64):
        return None
    by_mode = not op.mode >> DENORMAL_SHIFT + (0 if type is F32 else 2) & side
    flushes = {
        "mode": by_mode,
        "kept": False,
        "flushed": True,
        "flushed_in_f32": by_mode or type is F32,
        "kept_on_input": by_mode and side == OUTPUT,
        "selected": by_mode and side == INPUT and op.has("selection_flushes"),
    }
    return type.flush if flushes[op.meaning["Denormals"]] else None


def _shape(op: Operation, text: str) -> Shape:
    shape = op.model.shape(text)
    return shape._replace(elements=2) if op.meaning.is_packed else shape


def _read(op: Operation, operand: Operand, shape: Shape) -> Reader:
    moved = dpp.source(op) if operand.name == "src0" else None
    read = then(operands.source_reader(op, operand, shape, moved), flusher(op, shape.type, INPUT))
    wide = shape.wide
    return then(read, lambda value: value.astype(wide.dtype)) if wide else read


def _mixed(op: Operation, position: int, half: str) -> Reader:
    """`op_sel_hi` says whether the source is a half or a float."""
    operand = op.sources[position]
    if op.value("op_sel_hi") >> position & 1:
        return _read(op, operand, op.model.shape(f"{half}:f32"))
    whole = None
    if operand.register is None and op.instruction.literal is None:
        # An inline constant is made in the format that is read.
        number = re.findall(r"(?<![|\w])-?[\d.]+|(?<=\|)-?[\d.]+", operand.text)[0]
        whole = Fixed(
            F32.encode(constant(float(number), "f4")) if "." in number else constant(int(number) % (1 << 32))
        )
    shape = op.model.shape("f32.0")
    return then(operands.source_reader(op, operand, shape, whole), flusher(op, F32, INPUT))


def _implied_condition(op: Operation) -> Reader:
    vcc = op.model.codes["vcc"]
    return (lambda waves: waves.registers[SCC]) if "scc" in op.row.uses else lambda waves: waves.mask(vcc)


def _source_readers(op: Operation) -> list[Reader]:
    """Sources beyond the instruction's own are implicit: a condition, or else the result's old value."""
    written = iter(op.sources)
    readers: list[Reader] = []
    for text in op.meaning["Sources"]:
        if text.isdigit() or text.startswith("$"):
            readers.append(Fixed(constant(int(text) if text.isdigit() else op.value(text[1:]))))
        elif text == "lane":
            readers.append(Fixed(LANE_NUMBERS[op.model.lanes]))
        elif text.endswith("?"):
            readers.append(_mixed(op, len(readers), text[:-1]))
        elif (operand := next(written, None)) is None and text == "bool":
            readers.append(_implied_condition(op))
        elif operand is None and "readsDestination" not in op.row.flags:
            raise DescriptionError(f"it has {len(op.sources)} sources, and its meaning takes more")
        else:
            readers.append(_read(op, operand or op.results[0], _shape(op, text)))
    if "isReversed" in op.row.flags or op.meaning["IsSwapped"]:
        readers[:2] = readers[1], readers[0]
    return readers


def _condition_writer(op: Operation, operand: Operand | None) -> Writer | None:
    """To the lane mask that is named, and to the conditions that are implied."""
    if "scc" in op.row.defs:
        return lambda waves, value: waves.registers.__setitem__(SCC, value)
    named = operands.mask_writer(op, operand) if operand and operand.text != "null" else None
    if "exec" not in op.row.defs:
        return named

    def write(waves: Waves, value: Array) -> None:
        if named:
            named(waves, value)
        waves.write_mask(waves.exec_code, value)

    return write


def _output_stages(op: Operation, context: Context, shape: Shape) -> list[Stage]:
    """What is done to a float between computing and writing it."""
    type = shape.type
    if not isinstance(type, Float):
        return []
    flush = flusher(op, type, OUTPUT)
    stages = [flush] if flush else []
    factor = _OUTPUT_FACTORS[op.value("omod")]
    # Until gfx12 the factor is ignored in IEEE mode, and where denormals are kept.
    if factor != 1 and not shape.elements and (op.has("always_scales") or (flush and not op.mode & IEEE)):
        stages += [lambda value: type.flush(context.round(value.astype(np.float64) * factor, type)) + 0]
    if op.value("clamp") and type.bits >= 16:
        keeps_nan = not (op.mode & CLAMPS_NAN or op.has("always_scales"))
        stages += [lambda value: (np.maximum if keeps_nan else np.fmax)(np.where(value > 1, 1, value), 0) + 0]
    return stages


def _saturating(function: Callable[..., Array], type: Type) -> Callable[..., Array]:
    wide = object if type.bits == 64 else np.int64

    def apply(*values: Array) -> Array:
        return np.clip(function(*(value.astype(wide) for value in values)), type.lowest, type.largest)

    return apply


def _context(op: Operation, result: Type) -> Context:
    first = next(text for text in op.meaning["Sources"] if not text.isdigit())
    shape = op.model.shape("f32" if first.endswith("?") else first)
    rounding = op.meaning["Rounding"]
    type = shape.wide if shape.wide and shape.wide.is_float else shape.type
    return Context(type, result, op.mode, None if rounding < 0 else rounding)


def _require_emulated(op: Operation, result: Type) -> None:
    source = op.model.shape(op.meaning["Sources"][0].rstrip("?")).type
    if op.value("clamp") and 8 in (source.bits, result.bits) and op.has("clamp_changes_fp8"):
        raise NotEmulated("the E5M3 format")
    if result is not BOOL and not is_vector(op.results[0]) and any(map(is_vector, op.sources)):
        raise NotEmulated("a scalar result from a vector source")


def _keeps_other_half(op: Operation) -> bool:
    by_meaning = op.meaning["KeepsOtherHalf"] and op.has("gfx9_halves")
    return bool(by_meaning) or "op_sel" in op or op.has("keeps_other_half")


@builder
def compute(op: Operation) -> Step:
    meaning = op.meaning
    shape = _shape(op, meaning["Result"])
    _require_emulated(op, shape.type)
    context, readers = _context(op, shape.type), _source_readers(op)
    plain = function = chain(meaning["Functions"], context)
    if meaning["Saturates"] and op.value("clamp"):
        function = _saturating(plain, shape.type)

    write_flag = None
    if shape.type is BOOL:
        write = _condition_writer(op, op.results[0] if op.results else None) or (lambda waves, value: None)
    else:
        write = operands.result_writer(op, op.results[0], shape, _keeps_other_half(op))
        if meaning["Flag"] and (op.results[1:] or "scc" in op.row.defs):
            write_flag = _condition_writer(op, op.results[-1])
    stages = _output_stages(op, context, shape)
    flag = chain([meaning["Flag"]], context) if write_flag else plain

    def step(waves: Waves) -> None:
        values = [read(waves) for read in readers]
        result = function(*values)
        condition = flag(result if function is plain else plain(*values), *values) if write_flag else result
        for stage in stages:
            result = stage(result)
        write(waves, result)
        if write_flag:
            write_flag(waves, condition)

    return dpp.restricted(op, step)


@builder
def update_exec(op: Operation) -> Step:
    """`exec` becomes a function of the source and itself. The result is its old value, or its new one."""
    shape = op.model.shape(op.meaning["Result"])
    function = chain(op.meaning["Functions"], Context(shape.type, shape.type, op.mode))
    read = operands.source_reader(op, op.sources[0], shape)
    write = operands.result_writer(op, op.results[0], shape)
    order, gives_new = -1 if op.meaning["IsSwapped"] else 1, op.meaning["GivesNew"]
    code, is_wide = op.model.codes["exec"], shape.bits == 64

    def step(waves: Waves) -> None:
        old = waves.pair(code) if is_wide else waves.registers[code]
        new = function(*(read(waves), old)[::order])
        write(waves, new if gives_new else old)
        if is_wide:
            waves.bind_pair(code, new)
        else:
            waves.registers[code] = new
        waves.registers[SCC] = new != 0

    return step


@builder
def exchange(op: Operation) -> Step:
    shape, both = op.model.shape(op.meaning["Result"]), (op.results[0], op.sources[0])
    readers = [operands.source_reader(op, operand, shape) for operand in both]
    writers = [operands.result_writer(op, operand, shape, keeps_rest=True) for operand in reversed(both)]

    def step(waves: Waves) -> None:
        for write, value in zip(writers, [read(waves) for read in readers], strict=True):
            write(waves, value)

    return step
