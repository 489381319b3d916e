"""Loads and stores, in any kind of memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.emulator.numerics.formats import U32, Array, pack, unpack
from wavesmith.emulator.state.faults import Fault
from wavesmith.emulator.state.waves import LANE_NUMBERS, ZERO, Lanes, Step, Waves
from wavesmith.emulator.steps import operands
from wavesmith.emulator.steps.memory.addressing import Locator, Piecemeal, locator
from wavesmith.emulator.steps.operation import Operation
from wavesmith.emulator.steps.registry import builder

if TYPE_CHECKING:
    from wavesmith.emulator.state.memory import Place
    from wavesmith.encoding.instruction import Operand


def fetch(locate: Locator, waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Array]:
    """The dwords, or one value of fewer bytes, for whole waves. Lanes that read nothing have zeros."""
    try:
        places = locate(waves, lanes, delta, size)
    except Piecemeal:
        if size > 4:
            return [fetch(locate, waves, lanes, delta + start, 4)[0] for start in range(0, size, 4)]
        return [sum((fetch(locate, waves, lanes, delta + i, 1)[0] << 8 * i for i in range(size)), ZERO)]
    dwords: list[Array | None] = [None] * -(-size // 4)
    for place in places:
        dwords = [place.lanes.spread(new, old) for new, old in zip(place.load(size), dwords, strict=True)]
    return [ZERO if dword is None else dword for dword in dwords]


def deposit(locate: Locator, waves: Waves, lanes: Lanes, delta: int, size: int, dwords: list[Array]) -> None:
    try:
        places = locate(waves, lanes, delta, size)
    except Piecemeal:
        pieces = dwords if size > 4 else [dwords[0] >> 8 * i for i in range(size)]
        step = size // len(pieces)
        for i, piece in enumerate(pieces):
            deposit(locate, waves, lanes, delta + i * step, step, [piece])
    else:
        for place in places:
            place.store(dwords, size)


def deltas(op: Operation, size: int) -> list[int]:
    """Where each access lies past the address. Some LDS instructions make two."""
    stride = size * op.meaning["Stride"]
    return [op.value("offset0") * stride, op.value("offset1") * stride] if stride else [0]


def data_operands(op: Operation) -> list[Operand]:
    return [op[name] for name in ("vdata", "sdata", "data0", "data1") if name in op]


def _widened_fetch(locate: Locator, waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Array]:
    """Compilers widen a scalar load to a dword, or from three to four, where alignment makes that safe.

    So an aligned one that starts inside a buffer may run over its end, and finds zeros there.
    """
    try:
        return fetch(locate, waves, lanes, delta, size)
    except Fault as fault:
        try:
            places = locate(waves, lanes, delta, 1)
        except Fault:
            raise fault from None
        data = np.zeros((lanes.shape[0], max(size, 4)), np.uint8)
        for place in places:
            rows = place.lanes.each(place.lanes.pick(np.arange(len(data)).reshape(-1, 1)))
            for row, offset in zip(rows, place.lanes.each(place.offsets).tolist(), strict=True):
                start = place.start + offset & -min(size, 4)
                present = place.space.data[start : start + size]
                if len(present) < size and start % min(size, 16):
                    raise
                data[row, : len(present)] = present
        return list(data.view(U32).T[..., None])


def _extension(op: Operation) -> Callable[[list[Array]], list[Array]]:
    type = op.model.shape(op.meaning["Sources"][0]).type
    if type.bits < 32 and type.is_signed:
        return lambda dwords: [type.decode(dwords[0]).astype(np.int32).view(U32)]
    return lambda dwords: dwords


def _size(op: Operation) -> int:
    return op.model.shape(op.meaning["Sources"][0]).bits // 8


def _half_writer(op: Operation) -> operands.RunWriter:
    shape = op.model.shape(op.meaning["Result"])
    write = operands.result_writer(op, op.results[0], shape, keeps_rest=not op.has("half_loads_clear"))
    return lambda waves, dwords: write(waves, dwords[0])


@builder
def load(op: Operation) -> Step:
    size = _size(op)
    if not op.results:
        return _load_to_lds(op, size)
    (locate, lanes_of), starts, extend = locator(op, size), deltas(op, size), _extension(op)
    read = _widened_fetch if op.meaning["Space"] == "scalar" else fetch
    write = _half_writer(op) if op.meaning["Result"] else operands.run_writer(op, op.results[0])

    def step(waves: Waves) -> None:
        if lanes := lanes_of(waves):
            dwords = [dword for start in starts for dword in read(locate, waves, lanes, start, size)]
            write(waves, extend(dwords))

    return step


def _load_to_lds(op: Operation, size: int) -> Step:
    """The lanes' data goes to consecutive dwords, or blocks of four, from `m0` plus the offset on."""
    (locate, lanes_of), extend = locator(op, size), _extension(op)
    m0, offsets = op.model.codes["m0"], LANE_NUMBERS[op.model.lanes] * (4 if size <= 4 else 16)
    start, stored = op.value("offset"), max(size, 4)

    def step(waves: Waves) -> None:
        if lanes := lanes_of(waves):
            dwords = extend(fetch(locate, waves, lanes, 0, size))
            targets = lanes.pick((waves.registers[m0] & 0x3FFFF) + offsets)
            waves.batch.memory.local_places(waves, lanes, start, targets, stored)[0].store(dwords, stored)

    return step


@builder
def copy(op: Operation) -> Step:
    """Between global memory and LDS, where the data operand is the address in LDS."""
    size, start, to_lds = _size(op), op.value("offset"), "vdst" in op
    (far, lanes_of), read = locator(op, size), operands.bits_reader(op, op["vdst" if to_lds else "vdata"])

    def near(waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Place]:
        return waves.batch.memory.local_places(waves, lanes, start + delta, lanes.pick(read(waves)), size)

    source, target = (far, near) if to_lds else (near, far)

    def step(waves: Waves) -> None:
        if lanes := lanes_of(waves):
            deposit(target, waves, lanes, 0, size, fetch(source, waves, lanes, 0, size))

    return step


@builder
def store(op: Operation) -> Step:
    size, shape = _size(op), op.model.shape(op.meaning["Sources"][0])
    (locate, lanes_of), shift = locator(op, size), shape.bits * (shape.part or 0)
    readers = [operands.run_reader(op, each) for each in data_operands(op)]
    accesses = list(zip(deltas(op, size), readers, strict=True))

    def step(waves: Waves) -> None:
        if lanes := lanes_of(waves):
            for start, read in accesses:
                dwords = read(waves)
                deposit(locate, waves, lanes, start, size, [dwords[0] >> shift] if shift else dwords)

    return step


@builder
def move_block(op: Operation) -> Step:
    """The bits of `m0` choose among 32 registers, each of which has its own dword in memory."""
    (locate, lanes_of), m0 = locator(op, 4), op.model.codes["m0"]
    block = op.results[0] if op.results else op["vdata"]
    first = op.code(block, count=1)

    def step(waves: Waves) -> None:
        chosen = waves.uniform(waves.registers[m0])
        op.code(block, count=chosen.bit_length())
        lanes = lanes_of(waves)
        numbers = [number for number in range(32) if chosen >> number & 1 and lanes]
        if op.results:
            loaded = {number: fetch(locate, waves, lanes, 4 * number, 4) for number in numbers}
            for number, (dword,) in loaded.items():
                waves.write(first + number, dword)
        else:
            for number in numbers:
                deposit(locate, waves, lanes, 4 * number, 4, [waves.registers[first + number]])

    return step


@builder
def load_transposed(op: Operation) -> Step:
    """Each group of 16 lanes reads a tile with 16 columns, row by row, and lane `n` of it gets column `n`."""
    shape = op.model.shape(op.meaning["Sources"][0])
    size, count = shape.bits // 8, shape.elements or 1
    (locate, lanes_of), write = locator(op, size), operands.run_writer(op, op.results[0])

    def step(waves: Waves) -> None:
        if waves.active() is not None:
            raise Fault("a transposing load needs all lanes to be on")
        elements = unpack(fetch(locate, waves, lanes_of(waves), 0, size), shape.type, count)
        tiles = np.moveaxis(np.broadcast_to(elements, (count, *waves.shape)), 0, -1).reshape(-1, count, 16)
        write(waves, pack(tiles.swapaxes(0, 1).reshape(count, *waves.shape), shape.type))

    return step
