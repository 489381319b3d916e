"""Buffer loads and stores that convert channels, by the instruction's format or else the descriptor's."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wavesmith.emulator.numerics.formats import F16, F32, U32, Array, Float, constant, pack, stack, unpack
from wavesmith.emulator.numerics.rounding import TOWARD_ZERO, narrow
from wavesmith.emulator.state.faults import NotEmulated
from wavesmith.emulator.state.waves import ZERO, Step, Waves
from wavesmith.emulator.steps import operands
from wavesmith.emulator.steps.memory.access import deposit, fetch
from wavesmith.emulator.steps.memory.addressing import Resource, locator
from wavesmith.emulator.steps.operation import Operation
from wavesmith.emulator.steps.registry import builder

_FLOATS: dict[int, Float] = {16: F16, 32: F32}
_ONE, _FIRST_CHANNEL = 1, 4  # among a descriptor's selectors
_KINDS = ("UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "FLOAT")


class Format(NamedTuple):
    """`widths` are those of the channels, from the lowest bits up."""

    widths: list[int]
    kind: str

    @property
    def size(self) -> int:
        return sum(self.widths) // 8

    def fields(self) -> list[tuple[int, int, int]]:
        """Each channel's dword, first bit and width."""
        starts = itertools.accumulate(self.widths, initial=0)
        return [(*divmod(start, 32), width) for start, width in zip(starts, self.widths, strict=False)]

    def largest(self, width: int) -> int:
        return (1 << width - self.kind.startswith("S")) - 1

    def widen(self, bits: Array, width: int, register: Float) -> Array:
        if self.kind == "FLOAT":
            value = _FLOATS[width].decode(bits)
            return register.encode(narrow(value, register, TOWARD_ZERO) if width > register.bits else value)
        whole = (bits << 32 - width).view(np.int32) >> 32 - width if self.kind.startswith("S") else bits
        if self.kind.endswith("INT"):
            return whole.view(U32)
        return register.encode(
            np.maximum(whole / self.largest(width), -1) if self.kind.endswith("NORM") else whole
        )

    def narrow(self, bits: Array, width: int, register: Float) -> Array:
        if self.kind == "FLOAT":
            return _FLOATS[width].encode(register.decode(bits))
        most, is_signed = self.largest(width), self.kind.startswith("S")
        if self.kind.endswith("INT"):
            value = (bits << 32 - register.bits).view("i4" if is_signed else "u4") >> 32 - register.bits
        else:
            value = np.nan_to_num(register.decode(bits).astype(np.float64))
            value = np.rint(np.clip(value, -1, 1) * most) if self.kind.endswith("NORM") else value
        clipped = np.clip(value.astype(np.float64), (-most - 1) * is_signed, most)
        return clipped.astype(np.int64).astype(U32) & (1 << width) - 1


def _format_finder(op: Operation) -> Callable[[Resource], Format]:
    (row,) = op.model.gpu.tables.rows("BufferFormats")
    table = row["Formats"]
    while table.get("Chosen"):
        table = table["Chosen" if table["Condition"] else "Otherwise"]
    unified = [(data, number) for data, numbers in enumerate(table["Unified"]) for number in numbers]
    is_typed = "format" in op.instruction.modifiers

    @functools.cache
    def numbered(code: int) -> Format:
        data, number = (
            (unified[code] if code < len(unified) else (0, 0)) if unified else (code & 15, code >> 4)
        )
        name, kind = table["DataNames"][data], table["NumberNames"][number]
        # The names list the channels from the highest bits down.
        widths = [int(each) for each in reversed(name.split("_"))] if name[0].isdigit() else []
        if not widths or kind not in _KINDS or (kind == "FLOAT" and widths[0] not in _FLOATS):
            raise NotEmulated(f"the buffer format {name}_{kind}")
        return Format(widths, kind)

    if is_typed:
        return lambda resource: numbered(op.value("format"))
    return lambda resource: numbered(
        resource["format"] | resource["data_format"] | resource["number_format"] << 4
    )


@builder
def load_formatted(op: Operation) -> Step:
    if not op.results:
        raise NotEmulated("a formatted load into LDS")
    shape, find = op.model.shape(op.meaning["Sources"][0]), _format_finder(op)
    (locate, lanes_of), read_resource = locator(op, 0), operands.run_reader(op, op["srsrc"])
    register, write = _FLOATS[shape.type.bits], operands.run_writer(op, op.results[0])
    is_packed = register is F16 and not op.has("unpacked_halves")
    read_old, is_typed = operands.run_reader(op, op.results[0]), "format" in op.instruction.modifiers

    def step(waves: Waves) -> None:
        if not (lanes := lanes_of(waves)):
            return
        resource = Resource(op, waves, read_resource(waves))
        format = find(resource)
        dwords = fetch(locate, waves, lanes, 0, format.size)
        channels = [
            format.widen(dwords[index] >> first & (1 << width) - 1, width, register)
            for index, first, width in format.fields()
        ]
        one = constant(1) if format.kind.endswith("INT") else register.encode(constant(1))
        channels += [ZERO, ZERO, ZERO, one][len(channels) :]
        chosen = channels[: shape.elements]
        if not is_typed:
            selectors = (resource["selectors"] >> 3 * i & 7 for i in range(len(chosen)))
            chosen = [
                channels[each - _FIRST_CHANNEL] if each >= _FIRST_CHANNEL else one * (each == _ONE)
                for each in selectors
            ]
        if is_packed:
            halves = list(unpack(read_old(waves), shape.type, 2 * -(-len(chosen) // 2)))
            halves[shape.part or 0 : (shape.part or 0) + len(chosen)] = chosen
            chosen = pack(stack(halves), shape.type)
        write(waves, chosen)

    return step


@builder
def store_formatted(op: Operation) -> Step:
    shape, find = op.model.shape(op.meaning["Sources"][0]), _format_finder(op)
    (locate, lanes_of), read_resource = locator(op, 0), operands.run_reader(op, op["srsrc"])
    register, read = _FLOATS[shape.type.bits], operands.run_reader(op, op["vdata"])
    is_packed, first_half = register is F16 and not op.has("unpacked_halves"), shape.part or 0

    def step(waves: Waves) -> None:
        if not (lanes := lanes_of(waves)):
            return
        format, channels = find(Resource(op, waves, read_resource(waves))), read(waves)
        if is_packed:
            halves = unpack(channels, shape.type, first_half + (shape.elements or 1))
            channels = list(halves[first_half:].astype(U32))
        if len(channels) < len(format.widths):
            raise NotEmulated("a store of fewer channels than the format has")
        dwords = [ZERO] * -(-format.size // 4)
        for channel, (index, first, width) in zip(channels, format.fields(), strict=False):
            dwords[index] = dwords[index] | format.narrow(channel, width, register) << first
        deposit(locate, waves, lanes, 0, format.size, dwords)

    return step
