"""From an instruction's address operands to places in memory, for each kind of memory instruction.

A locator is asked for `size` bytes at `delta` past each lane's address. A lane in none of the places that it
gives is out of a buffer's range, for which the hardware reads zeros and drops writes.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from wavesmith.emulator.numerics.formats import U32, U64, Array, constant, join, single
from wavesmith.emulator.state.faults import NotEmulated
from wavesmith.emulator.state.memory import PRIVATE_APERTURE, QUEUE_SCRATCH_BASE, SHARED_APERTURE, Place
from wavesmith.emulator.state.waves import LANE_NUMBERS, SCRATCH_BASE, ZERO, Lanes, Reader, Waves
from wavesmith.emulator.steps.operands import Fixed, bits_reader, run_reader, then
from wavesmith.emulator.steps.operation import Operation

Locator = Callable[[Waves, Lanes, int, int], list[Place]]

# gfx1250 puts the lane's number in these bits of a private flat address.
_LANE_SHIFT, _LANE_BITS = 20, 31 << 20
_STRUCTURED, _INDEX_ONLY, _UNCHECKED, _RAW = range(4)


class Piecemeal(Exception):
    """The bytes are not all together in memory, or not all in range, so ask for fewer at a time."""


def _global(waves: Waves, lanes: Lanes, base: Array, start: int, offsets: Array, size: int) -> list[Place]:
    """`base` is a `uint64` for each wave, and `offsets` are picked."""
    if (shared := single(base)) is None:
        shared, offsets = 0, lanes.pick(base) + offsets
    return waves.batch.memory.places(waves, lanes, shared + start, offsets, size)


def _optional(op: Operation, name: str) -> Reader:
    return bits_reader(op, op[name]) if op.names_register(name) else Fixed(ZERO)


def _wrapped(number: int) -> int:
    return number & 0xFFFFFFFF


def _scaled(op: Operation, read: Reader, size: int) -> Reader:
    return then(read, lambda index: index * size) if op.value("scale_offset") else read


def local(op: Operation, size: int) -> Locator:
    if op.value("gds"):
        raise NotEmulated("GDS")
    m0, offset = op.model.codes["m0"], op.value("offset")
    lane_offsets, is_limited = 4 * LANE_NUMBERS[op.model.lanes], op.has("m0_limits_lds")
    read = (
        bits_reader(op, op["addr"])
        if "addr" in op
        else lambda waves: (waves.registers[m0] & 0xFFFF) + lane_offsets
    )

    def locate(waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Place]:
        offsets = lanes.pick(read(waves))
        places = waves.batch.memory.local_places(waves, lanes, offset + delta, offsets, size)
        if is_limited and (is_past := offsets + (offset + delta) >= lanes.pick(waves.registers[m0])).any():
            raise lanes.fault("the LDS address is past the limit in `m0`", int(lanes.each(is_past).argmax()))
        return places

    return locate


def _scratch_base(op: Operation) -> Reader:
    code = op.model.codes.get("flat_scratch", SCRATCH_BASE)
    if op.has("scratch_base_is_address"):
        return lambda waves: waves.pair(code)
    return lambda waves: (waves.registers[code + 1].astype(U64) << 8) + QUEUE_SCRATCH_BASE


def _private(waves: Waves, lanes: Lanes, base: Array, offsets: Array, lane: Array, size: int) -> list[Place]:
    """The dwords of a wave's lanes are interleaved."""
    misaligned = int(np.bitwise_or.reduce(offsets, axis=None)) & 3
    if size > 4 or (misaligned and int((offsets & 3).max()) + size > 4):
        raise Piecemeal
    interleaved = (offsets >> 2).astype(U64) * (4 * waves.lanes) + 4 * lane
    return _global(waves, lanes, base, 0, interleaved + (offsets & 3) if misaligned else interleaved, size)


def scratch(op: Operation, size: int) -> Locator:
    base, offset = _scratch_base(op), op.value("offset")
    vector, scalar = _scaled(op, _optional(op, "vaddr"), size), _optional(op, "saddr")

    def locate(waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Place]:
        offsets = lanes.pick(vector(waves) + (scalar(waves) + _wrapped(offset + delta)))
        return _private(waves, lanes, base(waves), offsets, lanes.pick(LANE_NUMBERS[waves.lanes]), size)

    return locate


def _vector_address(op: Operation, size: int) -> Callable[[Waves], tuple[Array, Array]]:
    """A base for each wave and an offset for each lane, or the two halves of each lane's address."""
    has_base = op.names_register("saddr")
    if not op.names_register("vaddr"):
        offsets: Reader = Fixed(4 * LANE_NUMBERS[op.model.lanes])
    elif has_base:
        offsets = _scaled(op, bits_reader(op, op["vaddr"]), size)
        if op.has("signed_lane_offsets"):
            offsets = then(
                offsets, lambda each: each.view(np.int32).astype(U64) if each.max() >> 31 else each
            )
    else:
        code = op.code(op["vaddr"])
        return lambda waves: (waves.registers[code + 1], waves.registers[code])
    base = bits_reader(op, op["saddr"], is_wide=True) if has_base else Fixed(constant(0, U64))
    return lambda waves: (base(waves), offsets(waves))


def _by_halves(waves: Waves, lanes: Lanes, high: Array, low: Array, start: int, size: int) -> list[Place]:
    if (shared := single(high)) is None:
        return waves.batch.memory.places(waves, lanes, start, join(low, high), size)
    return waves.batch.memory.places(waves, lanes, (shared << 32) + start, low, size)


def global_(op: Operation, size: int) -> Locator:
    read, offset = _vector_address(op, size), op.value("offset")

    def locate(waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Place]:
        first, second = read(waves)
        if first.dtype == U64:
            return _global(waves, lanes, first, offset + delta, lanes.pick(second), size)
        return _by_halves(waves, lanes, lanes.pick(first), lanes.pick(second), offset + delta, size)

    return locate


def flat(op: Operation, size: int) -> Locator:
    """The high half of the address, before the offset is added, picks LDS, scratch or global memory."""
    read, offset, scratch_base = _vector_address(op, size), op.value("offset"), _scratch_base(op)
    names_lane = op.has("private_address_names_lane")

    def locate(waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Place]:
        high, low = read(waves)
        if high.dtype == U64:
            whole = high + low
            high, low = (whole >> 32).astype(U32), whole.astype(U32)
        start, picked = offset + delta, lanes.pick(high)
        if picked.max() < PRIVATE_APERTURE >> 32:
            return _by_halves(waves, lanes, picked, lanes.pick(low), start, size)
        is_local = picked == SHARED_APERTURE >> 32
        is_private = (picked | _LANE_BITS) ^ _LANE_BITS == PRIVATE_APERTURE >> 32
        places = []
        if some := lanes.where(is_private):
            lane = some.pick(high >> _LANE_SHIFT & 31 if names_lane else LANE_NUMBERS[waves.lanes])
            places += _private(waves, some, scratch_base(waves), some.pick(low) + _wrapped(start), lane, size)
        if some := lanes.where(is_local):
            places += waves.batch.memory.local_places(waves, some, start, some.pick(low), size)
        if some := lanes.where(~(is_local | is_private)):
            places += _by_halves(waves, some, some.pick(high), some.pick(low), start, size)
        return places

    return locate


class Resource:
    """A buffer descriptor. The description places its fields; one that a GPU lacks reads as zero."""

    def __init__(self, op: Operation, waves: Waves, dwords: list[Array]) -> None:
        self._fields = op.model.resource_fields
        self._waves = waves
        self._dwords = dwords
        is_uniform = all(dword.size == 1 for dword in dwords)
        self._bits = sum(dword.item() << 32 * i for i, dword in enumerate(dwords)) if is_uniform else None

    def varying(self, name: str) -> Array:
        first, width = self._fields.get(name, (0, 0))
        if self._bits is not None:
            return constant(self._bits >> first & (1 << width) - 1, U64)
        value = constant(0, U64)
        for index in range(first // 32, (first + width + 31) // 32):
            dword, shift = self._dwords[index].astype(U64), 32 * index - first
            value = value | (dword << shift if shift >= 0 else dword >> -shift)
        return value & (1 << width) - 1

    def __getitem__(self, name: str) -> int:
        if self._bits is None:
            return self._waves.uniform(self.varying(name))
        first, width = self._fields.get(name, (0, 0))
        return self._bits >> first & (1 << width) - 1


def _range_check(op: Operation, resource: Resource, stride: int) -> int:
    if "addr64" in op:
        return _UNCHECKED
    if "range_check" in op.model.resource_fields:
        chosen = resource["range_check"]
        return _STRUCTURED if chosen == _RAW and stride and resource["swizzle"] else chosen
    if resource["add_lane"] and "idxen" not in op:
        return _UNCHECKED
    counts_records = "idxen" in op and stride and (resource["swizzle"] or not op.has("records_are_bytes"))
    return _INDEX_ONLY if counts_records else _RAW


def buffer(op: Operation, size: int) -> Locator:
    """CDNA3 manual, 9.1.5, and RDNA3 manual, 9.4."""
    read_resource, read_scalar = run_reader(op, op["srsrc"]), bits_reader(op, op["soffset"])
    read_vector = run_reader(op, op["vaddr"]) if op.names_register("vaddr") else lambda waves: [ZERO]
    offset, is_formatted = op.value("offset"), op.meaning["Step"].endswith("formatted")
    has_index, has_offset, has_pointer = "idxen" in op, "offen" in op, "addr64" in op
    lane = LANE_NUMBERS[op.model.lanes]

    def locate(waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Place]:
        resource = Resource(op, waves, read_resource(waves))
        vector, scalar = read_vector(waves), read_scalar(waves)
        stride, adds_lane = resource["stride"], resource["add_lane"]
        if adds_lane and not is_formatted:
            stride |= resource["stride_extension"] << 14
        index = vector[0] if has_index else ZERO
        index = (index + lane if adds_lane else index).astype(U64)
        within = ((vector[-1] if has_offset else ZERO) + (offset + delta)).astype(U64)
        if resource["swizzle"]:
            offsets = _swizzled(op, resource, index, within, stride, size)
        else:
            offsets = within + index * stride if stride else within
        if has_pointer:
            offsets = offsets + join(*vector)

        records, check = resource.varying("records"), _range_check(op, resource, stride)
        if check == _RAW:
            is_inside = offsets + (scalar.astype(U64) + size) <= records
        elif check == _UNCHECKED:
            is_inside = (records != 0) | ("range_check" not in op.model.resource_fields)
        else:
            is_inside = (index < records) & ((within + size <= stride) | (check == _INDEX_ONLY))
        if not (lanes := _in_range(op, lanes, is_inside, size)):
            return []
        return _global(waves, lanes, resource.varying("base") + scalar, 0, lanes.pick(offsets), size)

    return locate


def _swizzled(
    op: Operation, resource: Resource, index: Array, within: Array, stride: int, size: int
) -> Array:
    """The records of a run are interleaved, an element at a time."""
    element = 2 << resource["element_size" if "element_size" in op.model.resource_fields else "swizzle"]
    if size > element or int((within % element).max()) + size > element:
        raise Piecemeal
    height = 8 << resource["index_stride"]
    rows = index // height * stride + within // element * element
    return rows * height + index % height * element + within % element


def _in_range(op: Operation, lanes: Lanes, is_inside: Array, size: int) -> Lanes:
    """Each dword is in range by itself, unless the access is formatted or atomic."""
    if (is_inside := lanes.pick(is_inside)).all():
        return lanes
    if size > 4 and not op.meaning["Step"].endswith("formatted") and "isAtomic" not in op.row.flags:
        raise Piecemeal
    return lanes.where(is_inside)


def _scalar_offset(op: Operation, size: int) -> tuple[Reader, int]:
    unit = 4 if op.has("scalar_offsets_in_dwords") else 1
    return _scaled(op, _optional(op, "soffset"), size), op.value("offset") * unit


def _scalar_places(waves: Waves, lanes: Lanes, addresses: Array, size: int) -> list[Place]:
    """The bits below the size of a dword are ignored."""
    addresses = lanes.pick(addresses & (1 << 64) - min(size, 4))
    return waves.batch.memory.places(waves, lanes, 0, addresses, size)


def scalar(op: Operation, size: int) -> Locator:
    base, (read, offset) = bits_reader(op, op["sbase"], is_wide=True), _scalar_offset(op, size)

    def locate(waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Place]:
        first, second = base(waves), read(waves)
        if first.size == second.size == 1:
            address = first.item() + second.item() + offset + delta & -min(size, 4)
            return waves.batch.memory.places(waves, lanes, address, lanes.pick(ZERO), size)
        return _scalar_places(waves, lanes, first + second + (offset + delta) % (1 << 64), size)

    return locate


def scalar_buffer(op: Operation, size: int) -> Locator:
    read_resource, (read, offset) = run_reader(op, op["sbase"]), _scalar_offset(op, size)

    def locate(waves: Waves, lanes: Lanes, delta: int, size: int) -> list[Place]:
        resource = Resource(op, waves, read_resource(waves))
        within = read(waves).astype(U64) + (offset + delta) % (1 << 64)
        unit = 1 if op.has("records_are_bytes") else resource["stride"] or 1
        lanes = _in_range(op, lanes, within + size <= resource.varying("records") * unit, size)
        return _scalar_places(waves, lanes, resource.varying("base") + within, size) if lanes else []

    return locate


_LOCATORS = {"local": local, "scratch": scratch, "global": global_, "flat": flat, "buffer": buffer}
_SCALAR_LOCATORS = {"scalar": scalar, "scalar_buffer": scalar_buffer}


def locator(op: Operation, size: int) -> tuple[Locator, Callable[[Waves], Lanes]]:
    """For the meaning's `Space` and accesses of `size` bytes, with what gives the lanes that take part."""
    if op.value("tfe"):
        raise NotEmulated("`tfe`")
    space = op.meaning["Space"]
    if space in _SCALAR_LOCATORS:
        return _SCALAR_LOCATORS[space](op, size), lambda waves: Lanes((waves.shape[0], 1))
    return _LOCATORS[space](op, size), Waves.selected
