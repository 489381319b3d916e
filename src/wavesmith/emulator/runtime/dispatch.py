"""What the runtime and the dispatcher give a kernel: its packet, hidden arguments and first registers.

The order of the registers follows "Initial Kernel Execution State" in LLVM's AMDGPU usage guide.
"""

from __future__ import annotations

import functools
import math
import struct
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.emulator.numerics.formats import U32, Array, constant, single
from wavesmith.emulator.runtime.grid import Grid, coordinates
from wavesmith.emulator.state import mode, waves
from wavesmith.emulator.state.memory import (
    CODE_BASE,
    PRIVATE_APERTURE,
    QUEUE_SCRATCH_BASE,
    SCRATCH_BASE_ADDRESS,
    SHARED_APERTURE,
    WAVE_SCRATCH_OFFSET,
    Memory,
)
from wavesmith.emulator.state.waves import Registers
from wavesmith.emulator.steps.operation import Allocation
from wavesmith.integers import align_up

if TYPE_CHECKING:
    from wavesmith.emulator.runtime.arguments import Arguments
    from wavesmith.emulator.steps.meanings import Model
    from wavesmith.objects.descriptor import Descriptor
    from wavesmith.objects.kernels import KernelEntry

_PACKET = struct.Struct("<6H5I4Q")  # hsa_kernel_dispatch_packet_t
_KERNEL_DISPATCH = 2
_QUEUE_SIZE, _QUEUE_APERTURES = 256, 0x40  # amd_queue_t


def initial_mode(descriptor: Descriptor) -> int:
    rounding = descriptor["float_round_mode_32"] | descriptor["float_round_mode_16_64"] << 2
    denormals = descriptor["float_denorm_mode_32"] | descriptor["float_denorm_mode_16_64"] << 2
    return (
        rounding << mode.ROUNDING_SHIFT
        | denormals << mode.DENORMAL_SHIFT
        | descriptor.get("dx10_clamp") * mode.CLAMPS_NAN
        | descriptor.get("ieee_mode") * mode.IEEE
        | descriptor.get("fp16_overflow") * mode.SATURATES_HALVES
    )


def allocation_of(descriptor: Descriptor) -> Allocation:
    total = descriptor.vgprs + 8 * descriptor.get("shared_vgpr_count")
    if "accum_offset" not in descriptor.layout.fields:
        return Allocation(total, total)
    first_agpr = 4 * descriptor["accum_offset"] + 4
    return Allocation(total, max(total - first_agpr, 0), first_agpr)


def _dwords(value: int, count: int) -> list[Array]:
    return [constant(value >> 32 * i & 0xFFFFFFFF) for i in range(count)]


def _read_only(data: bytes | bytearray) -> Array:
    # Compilers widen scalar loads, knowing that the runtime rounds these blocks up.
    return np.frombuffer(bytes(data).ljust(align_up(len(data), 64) + 64, b"\0"), np.uint8)


class Dispatch:
    def __init__(
        self,
        kernel: KernelEntry,
        model: Model,
        memory: Memory,
        arguments: Arguments,
        grid: Grid,
        scratch_size: int,
    ) -> None:
        self._grid = grid
        self._descriptor = descriptor = kernel.descriptor
        self._model = model
        self._thread_registers = functools.cache(self._make_thread_registers)

        queue = bytearray(_QUEUE_SIZE)
        struct.pack_into("<2I", queue, _QUEUE_APERTURES, SHARED_APERTURE >> 32, PRIVATE_APERTURE >> 32)
        queue_address = memory.map("the queue", _read_only(queue))
        sizes = [count * size for count, size in zip(grid.groups, grid.threads, strict=True)]
        dimensions = max((axis + 1 for axis, size in enumerate(sizes) if size > 1), default=1)
        arguments.fill_hidden(
            {f"block_count_{axis}": count for axis, count in zip("xyz", grid.groups, strict=True)}
            | {f"group_size_{axis}": count for axis, count in zip("xyz", grid.threads, strict=True)}
            | {"grid_dims": dimensions, "dynamic_lds_size": arguments.lds_size - kernel.lds_size}
            | {"private_base": PRIVATE_APERTURE >> 32, "shared_base": SHARED_APERTURE >> 32}
            | {"queue_ptr": queue_address}
        )
        segment_address = memory.map("the argument segment", _read_only(arguments.segment))
        packet = _PACKET.pack(
            *(_KERNEL_DISPATCH, dimensions, *grid.threads, 0, *sizes),
            *(scratch_size, arguments.lds_size, CODE_BASE + kernel.symbol.address, segment_address, 0, 0),
        )
        has_scratch_pointer = "scratch_base_is_address" in model.traits
        user = {
            "private_segment_buffer": self._scratch_resource(),
            "dispatch_ptr": memory.map("the dispatch packet", _read_only(packet)),
            "queue_ptr": queue_address,
            "kernarg_segment_ptr": segment_address,
            "dispatch_id": 0,
            "flat_scratch_init": QUEUE_SCRATCH_BASE if has_scratch_pointer else scratch_size << 32,
            "private_segment_size": scratch_size,
        }
        self._user_sgprs = [
            dword
            for name, value in user.items()
            if descriptor.get(f"user_sgpr_{name}")
            for dword in _dwords(value, descriptor.layout.fields[f"user_sgpr_{name}"].user_sgprs)
        ]
        first, count = (descriptor.get(f"user_sgpr_kernarg_preload_{part}") for part in ("offset", "length"))
        self._user_sgprs += _dwords(int.from_bytes(arguments.segment[4 * first :], "little"), count)

    def _scratch_resource(self) -> int:
        fields = {
            "base": QUEUE_SCRATCH_BASE,
            "records": 0xFFFFFFFF,
            "swizzle": 1,
            "add_lane": 1,
            "range_check": 2,
        }
        fields |= {"element_size": 1, "index_stride": self._model.lanes.bit_length() - 4}
        places = self._model.resource_fields
        return sum(value << places[name][0] for name, value in fields.items() if name in places)

    def registers(self, first_group: int, count: int, fill: int) -> Registers:
        """For the waves of `count` groups. Whatever the hardware leaves as it was has `fill` in each byte."""
        descriptor, model = self._descriptor, self._model
        registers = Registers(constant(fill * 0x01010101))
        registers.update(enumerate(self._user_sgprs))
        registers.update(self._thread_registers(count))
        registers[waves.SCC] = constant(False, np.bool_)
        per_group = self._grid.waves_per_group
        groups = coordinates(np.arange(first_group, first_group + count, dtype=U32), self._grid.groups)
        x, y, z = (
            (axis.repeat(per_group) if single(axis) is None else axis[:1]).reshape(-1, 1) for axis in groups
        )
        wave = np.tile(np.arange(per_group, dtype=U32), count).reshape(-1, 1)
        system = []
        if "ids_in_ttmps" in model.traits:
            registers.update(enumerate([waves.ZERO, y | z << 16, wave << 25, x], model.codes["ttmp"] + 6))
        else:
            ids = {"x": x, "y": y, "z": z}
            system += [ids[axis] for axis in ids if descriptor[f"system_sgpr_workgroup_id_{axis}"]]
        if descriptor["system_sgpr_workgroup_info"]:
            system.append((wave == 0).astype(U32) << 31 | wave << 6 | per_group)
        if descriptor.get("system_sgpr_private_segment_wavefront_offset"):
            system.append(constant(WAVE_SCRATCH_OFFSET))
        if "enable_private_segment" in descriptor.layout.fields:
            code = model.codes.get("flat_scratch", waves.SCRATCH_BASE)
            registers.update(enumerate(_dwords(SCRATCH_BASE_ADDRESS, 2), code))
        registers.update(enumerate(system, descriptor["user_sgpr_count"]))
        return registers

    def _make_thread_registers(self, groups: int) -> dict[int, Array]:
        model = self._model
        index = np.arange(self._grid.waves_per_group * model.lanes, dtype=U32).reshape(-1, model.lanes)
        ids = coordinates(index, self._grid.threads)[: self._descriptor["system_vgpr_workitem_id"] + 1]
        if "packed_thread_ids" in model.traits:
            ids = [functools.reduce(np.bitwise_or, (each << 10 * axis for axis, each in enumerate(ids)))]
        masks = np.packbits(index < math.prod(self._grid.threads), axis=1, bitorder="little").view(U32)
        values = dict(enumerate(ids, model.codes["v"]))
        values[model.codes["exec"]] = masks[:, :1]
        values[model.codes["exec"] + 1] = masks[:, 1:] if model.lanes == 64 else waves.ZERO
        return {
            code: value[:1] if (value == value[:1]).all() else np.tile(value, (groups, 1))
            for code, value in values.items()
        }
