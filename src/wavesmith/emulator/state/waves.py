"""Waves that are at the same instruction and in the same mode, and their registers.

A register's value is a `uint32` array with a row for each wave and a column for each lane. An axis along
which the value is known not to vary has length 1, so uniform work costs the same for any number of waves.
Values are never changed: a write binds a new array, and a move copies nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.emulator.numerics.formats import U32, Array, broadcast, constant, halves, join, select, single
from wavesmith.emulator.state.faults import Fault

if TYPE_CHECKING:
    from wavesmith.emulator.execution.scheduling import Batch

# A step returns true if the scheduler must look at the waves again.
Step = Callable[["Waves"], bool | None]
Reader = Callable[["Waves"], Array]
Writer = Callable[["Waves", Array], None]

# State that has no source code of its own. SCC is an array of bools.
SCC, SCRATCH_BASE = -1, -3
ZERO, ONES = constant(0), constant(0xFFFFFFFF)
NO_LANES, ALL_LANES = constant(False, np.bool_), constant(True, np.bool_)
LANE_NUMBERS = {lanes: np.arange(lanes, dtype=U32).reshape(1, lanes) for lanes in (32, 64)}


class Disagreement(Exception):
    """A step needs a value to be the same in all its waves. `agreeing` marks those to try again with."""

    def __init__(self, agreeing: Array) -> None:
        self.agreeing = agreeing


class Crowded(Exception):
    """Before writing anything, a step asks that only this share of its waves go on for a while."""

    def __init__(self, share: float) -> None:
        self.share = share


class Registers(dict[int, Array]):
    """Those of a whole batch, by source code."""

    def __init__(self, unwritten: Array) -> None:
        self._unwritten = unwritten
        # The arrays that were made by `Borrowed.give_back` and are shared with nothing.
        self.private: set[int] = set()

    def __missing__(self, code: int) -> Array:
        return self._unwritten


class Borrowed(dict[int, Array]):
    """Those of some of a batch's waves. A register is copied only when it is used."""

    def __init__(self, home: Registers, rows: Array, batch_size: int) -> None:
        self._home = home
        self._rows = rows
        self._batch_size = batch_size
        self._taken: dict[int, Array] = {}

    def __missing__(self, code: int) -> Array:
        value = self._home[code]
        self[code] = self._taken[code] = value = value if len(value) == 1 else value.take(self._rows, axis=0)
        return value

    def give_back(self) -> None:
        home = self._home
        for code, value in self.items():
            if value is self._taken.get(code):
                continue
            old = home[code]
            if code not in home.private or value.shape[1] > old.shape[1]:
                home[code] = np.empty((self._batch_size, max(value.shape[1], old.shape[1])), old.dtype)
                home[code][:] = old
                home.private.add(code)
            home[code][self._rows] = value


class Lanes:
    """The lanes that take part in an access: all, or those at `index` of the flattened waves."""

    __slots__ = ("index", "shape")

    def __init__(self, shape: tuple[int, int], index: Array | None = None) -> None:
        self.shape = shape
        self.index = index

    def __bool__(self) -> bool:
        return self.index is None or len(self.index) > 0

    def pick(self, value: Array) -> Array:
        """The value in these lanes. Whatever is picked with the same lanes broadcasts together."""
        if self.index is None:
            return value
        if value.size == 1:
            return value.reshape(1)
        return broadcast(value, self.shape).take(self.index)

    def each(self, picked: Array) -> Array:
        """With an element for each lane, in order."""
        shape = self.shape if self.index is None else self.index.shape
        return broadcast(picked, shape).reshape(-1)

    def where(self, picked: Array) -> Lanes:
        return self.at(np.flatnonzero(self.each(picked)))

    def at(self, positions: Array) -> Lanes:
        return Lanes(self.shape, positions if self.index is None else self.index[positions])

    def spread(self, picked: Array, into: Array | None = None) -> Array:
        """The inverse of `pick`. `into` is what an earlier call gave for other lanes."""
        if self.index is None:
            return picked.reshape(self.shape) if picked.ndim == 1 else picked
        into = np.zeros(self.shape, picked.dtype) if into is None else into
        into.reshape(-1)[self.index] = picked
        return into

    def fault(self, reason: str, position: int) -> Fault:
        row, lane = divmod(position if self.index is None else int(self.index[position]), self.shape[1])
        return Fault(reason, row, lane if self.shape[1] > 1 else None)


class Waves:
    """`rows` are their numbers in the batch. While a step runs, `pc` is the address after its instruction."""

    def __init__(self, batch: Batch, rows: Array, pc: int, mode: int) -> None:
        self.batch = batch
        self.rows = rows
        self.pc = pc
        self.set_mode(mode)
        self.lanes = batch.model.lanes
        self.shape = len(rows), self.lanes
        self.is_whole_batch = len(rows) == batch.size
        self.registers: dict[int, Array] = (
            batch.registers if self.is_whole_batch else Borrowed(batch.registers, rows, batch.size)
        )
        self.exec_code = batch.model.codes["exec"]
        # Where the waves go, if not all to `pc`.
        self.targets: Array | None = None
        self._masks: dict[int, tuple[Array, Array, Array]] = {}
        self._pairs: dict[int, tuple[Array, Array, Array]] = {}
        self._exec: Array | None = None
        self._selected: tuple[Array | None, Lanes] = None, Lanes(self.shape)
        self._active: Array | None = None

    @cached_property
    def are_whole_groups(self) -> bool:
        size = self.batch.waves_per_group
        return len(np.unique(self.rows // size)) * size == len(self.rows)

    def set_mode(self, mode: int) -> None:
        self.mode = mode
        self.steps = self.batch.program.steps(mode)

    def uniform(self, value: Array) -> int:
        """Call this before writing anything, since the step may have to start again."""
        agreed = single(value)
        if agreed is None:
            raise Disagreement(value[:, 0] == value[0, 0])
        return agreed

    def mask(self, code: int) -> Array:
        """The scalar registers from `code` on, as a bool for each lane."""
        low = self.registers[code]
        high = self.registers[code + 1] if self.lanes == 64 else low
        known = self._masks.get(code)
        if known is None or known[0] is not low or known[1] is not high:
            known = self._masks[code] = low, high, self._unpacked(low, high)
        return known[2]

    def _unpacked(self, low: Array, high: Array) -> Array:
        dword = single(low)
        if dword in (0, 0xFFFFFFFF) and (high is low or single(high) == dword):
            return ALL_LANES if dword else NO_LANES
        packed = join(low, high) if self.lanes == 64 else np.ascontiguousarray(low)
        packed = packed if single(packed) is None else packed[:1]
        bits = np.unpackbits(packed.view(np.uint8).reshape(-1), bitorder="little")
        return bits.view(np.bool_).reshape(-1, self.lanes)

    def write_mask(self, code: int, bits: Array) -> None:
        """As a vector instruction does: lanes that are off give zeros."""
        active = self.active()
        if active is not None:
            bits = bits & active
        count = np.count_nonzero(bits)
        if count in (0, bits.size):
            low, high, bits = (ONES, ONES, ALL_LANES) if count else (ZERO, ZERO, NO_LANES)
        else:
            packed = np.packbits(broadcast(bits, (len(bits), self.lanes)).reshape(-1), bitorder="little")
            dwords = packed.view(U32).reshape(len(bits), -1)
            low, high = dwords[:, :1], dwords[:, -1:]
        self.registers[code] = low
        if self.lanes == 64:
            self.registers[code + 1] = high
        self._masks[code] = low, high if self.lanes == 64 else low, bits

    def active(self) -> Array | None:
        """The lanes that vector instructions write, or None if that is all of them."""
        bits = self.mask(self.exec_code)
        if bits is not self._exec:
            self._exec, self._active = bits, None if bits is ALL_LANES else bits
        return self._active

    def run_in(self, allowed: Array, step: Step) -> None:
        """Runs a step with more lanes off."""
        active = self.active()
        self._active = allowed if active is None else allowed & active
        step(self)
        self._exec = None

    def selected(self) -> Lanes:
        active = self.active()
        if active is not self._selected[0]:
            everyone = Lanes(self.shape)
            self._selected = active, everyone if active is None else everyone.where(active)
        return self._selected[1]

    def write(self, code: int, value: Array) -> None:
        """To a vector register, in the active lanes."""
        active = self.active()
        self.registers[code] = value if active is None else select(active, value, self.registers[code])

    def pair(self, code: int) -> Array:
        low, high = self.registers[code], self.registers[code + 1]
        known = self._pairs.get(code)
        if known is None or known[0] is not low or known[1] is not high:
            known = self._pairs[code] = low, high, join(low, high)
        return known[2]

    def bind_pair(self, code: int, value: Array) -> None:
        """In all lanes."""
        low, high = self.registers[code], self.registers[code + 1] = halves(value)
        self._pairs[code] = low, high, value

    def write_pair(self, code: int, value: Array) -> None:
        active = self.active()
        self.bind_pair(code, value if active is None else select(active, value, self.pair(code)))
