"""Atomics. Lanes that hit one address take effect one after another, in the order of waves and lanes."""

from __future__ import annotations

import itertools
from collections.abc import Callable

import numpy as np

from wavesmith.emulator.functions import Context, chain
from wavesmith.emulator.numerics.formats import U32, U64, Array, halves, join, pack, unpack
from wavesmith.emulator.numerics.rounding import NEAREST
from wavesmith.emulator.state.faults import NotEmulated
from wavesmith.emulator.state.memory import Place
from wavesmith.emulator.state.waves import ZERO, Crowded, Lanes, Step, Waves
from wavesmith.emulator.steps import operands
from wavesmith.emulator.steps.memory.access import data_operands, deltas
from wavesmith.emulator.steps.memory.addressing import Locator, Piecemeal, locator
from wavesmith.emulator.steps.operation import Operation
from wavesmith.emulator.steps.registry import builder

# The functions that NumPy can run along an array.
_SCANS: dict[str, np.ufunc] = {
    "add": np.add,
    "float_add": np.add,
    "subtract": np.subtract,
    "least": np.minimum,
    "greatest": np.maximum,
    "bit_and": np.bitwise_and,
    "bit_or": np.bitwise_or,
    "bit_xor": np.bitwise_xor,
}
_SWEEPS, _CROWD = 16, 256


class _Update:
    """Applies the function to the bits in memory, and gives the bits that each lane found there."""

    def __init__(self, op: Operation) -> None:
        names = op.meaning["Functions"]
        self._shape = shape = op.model.shape(op.meaning["Result"])
        self._function = chain(names, Context(shape.type, shape.type, 0, NEAREST))
        self._scan = _SCANS.get(names[0]) if len(names) == 1 and not shape.elements else None
        self.size = shape.bits // 8

    def _apply(self, *bits: Array) -> Array:
        type, count = self._shape.type, self._shape.elements
        if count:
            return pack(self._function(*(unpack([each[None]], type, count) for each in bits)), type)[0][0]
        return type.encode(self._function(*map(type.decode, bits)))

    def __call__(self, place: Place, data: list[Array], returns: bool) -> Array:
        place.require_writable()
        memory, index = place.space.view(self.size, place.start, place.offsets)
        index = place.lanes.each(index)
        if memory.strides[0] != self.size:
            position = int((place.lanes.each(place.offsets) % self.size != -place.start % self.size).argmax())
            raise place.lanes.fault(f"an atomic's address must be a multiple of {self.size}", position)
        data = [place.lanes.each(place.lanes.pick(each)) for each in data]
        if self._scan and not returns:
            self._scan.at(self._shape.type.decode(memory), index, self._shape.type.decode(data[0]))
            return index
        found, waiting = np.empty(len(index), memory.dtype), np.argsort(index, kind="stable")
        for _ in range(0 if self._scan else _SWEEPS):
            if len(waiting):
                waiting = self._sweep(memory, index, data, found, waiting)
        if len(waiting):
            found[waiting] = self._in_turns(memory, index[waiting], [each[waiting] for each in data])
        return found

    def _sweep(self, memory: Array, index: Array, data: list[Array], found: Array, waiting: Array) -> Array:
        """Serves each address up to the first lane that changes it. Under contention, few lanes do."""
        cells = index[waiting]
        old = found[waiting] = memory[cells]
        new = self._apply(old, *(each[waiting] for each in data))
        changes = np.flatnonzero(new != old)
        firsts = changes[np.diff(cells[changes], prepend=-1) != 0]
        memory[cells[firsts]] = new[firsts]
        marks = np.zeros(len(cells) + 1, np.int8)
        marks[firsts + 1] = 1
        marks[np.searchsorted(cells, cells[firsts], side="right")] -= 1
        return waiting[marks[:-1].cumsum() > 0]

    def _in_turns(self, memory: Array, index: Array, data: list[Array]) -> Array:
        """`index` is sorted. Each address serves its next lane, until a scan of each is quicker."""
        found, type = np.empty(len(index), memory.dtype), self._shape.type
        heads = np.flatnonzero(np.diff(index, prepend=-1))
        ends = np.append(heads[1:], len(index))
        while len(heads) and (not self._scan or len(heads) > (ends - heads).max()):
            old = found[heads] = memory[index[heads]]
            memory[index[heads]] = self._apply(old, *(each[heads] for each in data))
            remains = heads + 1 < ends
            heads, ends = heads[remains] + 1, ends[remains]
        for head, end in zip(heads.tolist(), ends.tolist(), strict=True):
            assert self._scan
            values = type.decode(np.append(memory[index[head]], data[0][head:end]))
            scanned = type.encode(self._scan.accumulate(values, dtype=type.dtype))
            found[head:end], memory[index[head]] = scanned[:-1], scanned[-1]
        return found


def _values_reader(op: Operation, size: int) -> Callable[[Waves], list[Array]]:
    readers = [operands.run_reader(op, operand) for operand in data_operands(op)]
    order = -1 if op.meaning["IsSwapped"] else 1

    def read(waves: Waves) -> list[Array]:
        dwords = list(itertools.chain.from_iterable(each(waves) for each in readers))
        return (dwords if size == 4 else list(map(join, dwords[::2], dwords[1::2])))[::order]

    return read


def _places(locate: Locator, waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Place]:
    try:
        return locate(waves, lanes, delta, size)
    except Piecemeal:
        raise NotEmulated("an atomic on bytes that are not together in memory") from None


def _refuse_crowds(places: list[Place]) -> None:
    """Of the lanes that compare and swap at one address only one wins, so n of them take n * n tries."""
    for place in places:
        offsets = place.lanes.each(place.offsets)
        crowd = int(np.unique(offsets, return_counts=True)[1].max()) if len(offsets) > _CROWD else 0
        if crowd > _CROWD:
            raise Crowded(_CROWD / crowd / 2)


@builder
def atomic(op: Operation) -> Step:
    update = _Update(op)
    size = update.size
    (locate, lanes_of), starts, read = locator(op, size), deltas(op, size), _values_reader(op, size)
    write = operands.run_writer(op, op.results[0]) if op.results else None
    is_global = op.meaning["Space"] != "local"
    may_fail = write and op.meaning["Functions"] == ["swap_if_equal"]

    def step(waves: Waves) -> None:
        if not (lanes := lanes_of(waves)):
            return
        waves.batch.may_hold_locks |= is_global
        values = read(waves)
        dwords: list[Array] = []
        for number, start in enumerate(starts):
            found = None
            places = _places(locate, waves, lanes, start, size)
            if may_fail and len(waves.rows) > 1:
                _refuse_crowds(places)
            for place in places:
                old = update(place, values if len(starts) == 1 else [values[number]], write is not None)
                found = place.lanes.spread(old, found) if write else None
            found = ZERO.astype(U64 if size == 8 else U32) if found is None else found
            dwords += halves(found) if size == 8 else [found]
        if write:
            write(waves, dwords)

    return step


@builder
def count_lanes(op: Operation) -> Step:
    """One update for each wave, by the number of its lanes that are on."""
    if op.value("gds"):
        raise NotEmulated("GDS")
    update, write = _Update(op), operands.run_writer(op, op.results[0])
    m0, offset = op.model.codes["m0"], op.value("offset")

    def step(waves: Waves) -> None:
        lanes = Lanes((waves.shape[0], 1))
        counts = np.broadcast_to(waves.mask(waves.exec_code), waves.shape).sum(1, U32, keepdims=True)
        (place,) = waves.batch.memory.local_places(waves, lanes, offset, waves.registers[m0] & 0xFFFF, 4)
        write(waves, [lanes.spread(update(place, [counts], returns=True))])

    return step
