"""The address space: buffers, each alone in a large region, and the windows onto LDS and scratch.

Nothing lies next to a buffer, so an access that strays from one never lands in another.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wavesmith.emulator.numerics.formats import U32, U64, Array
from wavesmith.integers import align_up

if TYPE_CHECKING:
    from wavesmith.emulator.state.waves import Lanes, Waves

REGION_BITS = 36
CODE_BASE = 1 << REGION_BITS
# Every wave finds its own scratch here, with the lanes' dwords interleaved.
SCRATCH_BASE_ADDRESS = 2 << REGION_BITS
# Not zero, so that code which forgets to add a wave's offset to the scratch base is caught.
WAVE_SCRATCH_OFFSET = 0x10000
QUEUE_SCRATCH_BASE = SCRATCH_BASE_ADDRESS - WAVE_SCRATCH_OFFSET
_FIRST_BUFFER = 3
MOST_BUFFERS = (1 << 47 - REGION_BITS) - _FIRST_BUFFER
UNDEFINED_ADDRESS = (1 << 47) - (1 << REGION_BITS)
# The flat addresses of LDS and of a lane's private memory.
SHARED_APERTURE, PRIVATE_APERTURE = 1 << 61, 1 << 60
_ADDRESS_MASK = (1 << 64) - 1
_LEAST_RUN = 512


@functools.lru_cache(maxsize=32)
def _ramp(count: int, step: int, dtype: np.dtype) -> Array:
    return np.arange(0, count * step, step, dtype=dtype)


class Space:
    """`size` bytes at `address`. With `sharers`, there is a copy for each run of that many waves."""

    def __init__(self, name: str, data: Array, size: int, address: int = 0, sharers: int = 0) -> None:
        self.name = name
        self.data = data
        self.size = size
        self.address = address
        self.sharers = sharers
        self.extent = f"{size:,} bytes"
        self._views = {width: data[: len(data) // width * width].view(f"u{width}") for width in (1, 2, 4, 8)}

    def place(self, waves: Waves, lanes: Lanes, start: int, offsets: Array, size: int) -> Place | None:
        """For `size` bytes at `start + offsets`, or None if they are not all inside."""
        is_run = not self.sharers and waves.batch.memory.is_run(offsets, size)
        last = offsets.item(-1) if is_run or offsets.size == 1 else int(offsets.max())
        if start + last + size > self.size or (start < 0 and start + int(offsets.min()) < 0):
            return None
        if self.sharers:
            copies = (waves.rows // self.sharers * -(-self.size // 16) * 16).astype(U32)
            offsets = offsets + lanes.pick(copies.reshape(-1, 1))
        return Place(lanes, self, start, offsets, is_run)

    def view(self, width: int, start: int, offsets: Array) -> tuple[Array, Array]:
        """An array of `width`-byte numbers, and the indices in it of `start + offsets`."""
        if start < 0:
            offsets, start = offsets - offsets.dtype.type(-start), 0
        if (int(np.bitwise_or.reduce(offsets, axis=None)) | start) % width == 0:
            return self._views[width][start // width :], (offsets >> width.bit_length() - 1).astype(np.intp)
        count = len(self.data) - start - width + 1
        return np.ndarray(count, f"u{width}", self.data, start, (1,)), offsets.astype(np.intp)


class Place(NamedTuple):
    """Where some lanes' accesses fall. They are known to be in bounds."""

    lanes: Lanes
    space: Space
    start: int
    offsets: Array
    is_run: bool

    def _stretch(self, size: int) -> Array:
        """Of accesses that follow each other in memory, with a last axis for their dwords."""
        first = self.start + self.offsets.item(0)
        data = self.space.data[first : first + self.offsets.size * size]
        return data.view(f"u{min(size, 4)}").reshape(*self.offsets.shape, -1)

    def load(self, size: int) -> list[Array]:
        """The dwords, or one value of fewer bytes."""
        if self.is_run or self.offsets.size == 1:
            stretch = self._stretch(size)
            return [stretch[..., i].astype(U32) for i in range(stretch.shape[-1])]
        numbers, index = self.space.view(min(size, 4), self.start, self.offsets)
        stride = 4 // numbers.strides[0]
        if not numbers.flags.c_contiguous:  # `take` would copy all of it
            return [numbers[i * stride :][index].astype(U32) for i in range(-(-size // 4))]
        return [numbers[i:].take(index).astype(U32, copy=False) for i in range(-(-size // 4))]

    def store(self, dwords: list[Array], size: int) -> None:
        """Where lanes clash, the last wins."""
        self.require_writable()
        values = [self.lanes.pick(each) for each in dwords]
        if self.is_run and all(each.size == 1 or each.shape == self.offsets.shape for each in values):
            stretch = self._stretch(size)
            for i, value in enumerate(values):
                stretch[..., i] = value
            return
        numbers, index = self.space.view(min(size, 4), self.start, self.offsets)
        index = self.lanes.each(index)
        for i, value in enumerate(values):
            numbers[i * 4 // numbers.strides[0] :][index] = self.lanes.each(value)

    def require_writable(self) -> None:
        if not self.space.data.flags.writeable:
            raise self.lanes.fault(f"{self.space.name} is read-only", 0)


class Memory:
    def __init__(self) -> None:
        self._regions: dict[int, Space] = {}
        self._next_region = _FIRST_BUFFER
        self._last_run: Array | None = None
        self.lds = Space("LDS", np.empty(0, np.uint8), 0)

    def is_run(self, offsets: Array, size: int) -> bool:
        """Whether many accesses follow each other. Consecutive instructions often share their offsets."""
        first, count = offsets.item(0), offsets.size
        if count < _LEAST_RUN or offsets.item(-1) - first != (count - 1) * size:
            return False
        if offsets is not self._last_run:
            if not (offsets.reshape(-1) - first == _ramp(count, size, offsets.dtype)).all():
                return False
            self._last_run = offsets
        return True

    def map(self, name: str, data: Array, address: int | None = None) -> int:
        """Makes the bytes visible, without copying them, and gives their address."""
        if address is None:
            address = self._next_region << REGION_BITS
            self._next_region += 1
        self._regions[address >> REGION_BITS] = Space(name, data, len(data), address)
        return address

    def begin_batch(
        self, groups: int, waves_per_group: int, lanes: int, lds: int, scratch: int, fill: int
    ) -> None:
        """`lds` is in bytes for each group, and `scratch` for each lane."""

        def copies(count: int, size: int) -> Array:
            return np.full(count * align_up(size, 16), fill, np.uint8)

        self._regions.pop(SCRATCH_BASE_ADDRESS >> REGION_BITS, None)
        self.lds = Space("LDS", copies(groups, lds), lds, sharers=waves_per_group)
        data = copies(groups * waves_per_group, scratch * lanes)
        space = Space("scratch", data, scratch * lanes, SCRATCH_BASE_ADDRESS, sharers=1)
        space.extent = f"{scratch:,} bytes for each lane"
        self._regions[SCRATCH_BASE_ADDRESS >> REGION_BITS] = space

    def space_at(self, address: int) -> Space | None:
        return self._regions.get(address >> REGION_BITS)

    def local_places(self, waves: Waves, lanes: Lanes, start: int, offsets: Array, size: int) -> list[Place]:
        """For `size` bytes of LDS at `start + offsets`, a sum that wraps at 32 bits."""
        place = self.lds.place(waves, lanes, start, offsets, size)
        if place is None:
            offsets = offsets + (start & 0xFFFFFFFF)
            place = self.lds.place(waves, lanes, 0, offsets, size)
        if place is None:
            offsets = lanes.each(offsets)
            position = int((offsets.astype(np.int64) + size > self.lds.size).argmax())
            raise lanes.fault(_out_of_bounds(self.lds, int(offsets[position]), size), position)
        return [place]

    def places(self, waves: Waves, lanes: Lanes, base: int, offsets: Array, size: int) -> list[Place]:
        """For `size` bytes at the global addresses `base + offsets`. There is one place for each buffer."""
        space = self.space_at(base + offsets.item(0))
        place = space and space.place(waves, lanes, base - space.address, offsets, size)
        if place:
            return [place]
        addresses = lanes.each(offsets.astype(U64) + np.uint64(base & _ADDRESS_MASK))
        regions = addresses >> REGION_BITS
        places = []
        for region in np.unique(regions).tolist():
            positions = np.flatnonzero(regions == region)
            some, here = lanes.at(positions), addresses[positions]
            space = self._regions.get(region)
            place = space and space.place(waves, some, -space.address, here, size)
            if not place:
                position = int((here + size > space.address + space.size).argmax()) if space else 0
                raise some.fault(self._stray(int(here[position]), size), position)
            places.append(place)
        return places

    def _stray(self, address: int, size: int) -> str:
        nearest = self.space_at(address + (1 << REGION_BITS - 1)) or self.space_at(address)
        if nearest is None:
            return (
                f"an access of {size} bytes at {address:#x} is out of bounds: no buffer is near that address"
            )
        return _out_of_bounds(nearest, address - nearest.address, size)


def _out_of_bounds(space: Space, offset: int, size: int) -> str:
    where = "" if space.address == SCRATCH_BASE_ADDRESS else f" at offset {offset:,}"
    return f"an access of {size} bytes{where} is out of bounds of {space.name}, which has {space.extent}"
