"""The groups and threads of a launch: whether the kernel allows them, and how many groups run together."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.diagnostics import LaunchError
from wavesmith.objects.kernels import LARGEST_GROUP
from wavesmith.objects.resources import traits

if TYPE_CHECKING:
    from wavesmith.emulator.numerics.formats import Array
    from wavesmith.objects.kernels import KernelEntry

Extent = tuple[int, int, int]

# Enough lanes to hide the cost of calling NumPy, and few enough for the registers in use to stay in cache.
_BATCH_LANES = 1 << 17
_BATCH_BYTES = 64 << 20
_MOST_BYTES = 1 << 30
_MOST_LANES = 1 << 32


def coordinates(index: Array, extent: Extent) -> list[Array]:
    return [index % extent[0], index // extent[0] % extent[1], index // (extent[0] * extent[1])]


class Grid:
    """Groups are numbered along x first, and the waves of a group follow each other."""

    def __init__(
        self, kernel: KernelEntry, groups: int | Sequence[int], threads: int | Sequence[int]
    ) -> None:
        self._kernel = kernel
        self.groups = _extent("groups", groups, least=1)
        self.threads = _extent("threads", threads, least=1)
        self.group_count = math.prod(self.groups)
        self.waves_per_group = -(-math.prod(self.threads) // kernel.gpu.wave_size)
        self._lanes_per_group = self.waves_per_group * kernel.gpu.wave_size
        self._check()

    def _check(self) -> None:
        kernel, threads = self._kernel, self.threads
        if math.prod(threads) > (largest := min(kernel.largest_group, LARGEST_GROUP)):
            raise LaunchError(f"{kernel.name} allows {largest} threads in a group, not {math.prod(threads)}")
        required = kernel.metadata.get(".reqd_workgroup_size")
        if isinstance(required, list) and any(required) and tuple(required) != threads:
            raise LaunchError(f"{kernel.name} requires groups of {tuple(required)} threads, not {threads}")
        if self.group_count * self._lanes_per_group >= _MOST_LANES:
            raise LaunchError("a grid has fewer than 2**32 threads, counting the idle lanes of its waves")
        if "ids_in_ttmps" in traits(kernel.gpu) and max(self.groups[1:]) > 1 << 16:
            raise LaunchError(f"{kernel.gpu.name} has at most 65,536 groups along y and z")

    def groups_at_once(self, scratch: int, lds: int, cooperative: bool) -> int:
        """`scratch` is in bytes for each lane, and `lds` for each group."""
        lanes = self._lanes_per_group
        group_bytes = lanes * (scratch + 4 * self._kernel.descriptor.vgprs) + lds
        usual = max(1, min(_BATCH_LANES // lanes, _BATCH_BYTES // group_bytes))
        count = self.group_count if cooperative else usual
        if count * group_bytes > _MOST_BYTES:
            raise LaunchError(
                f"the groups of {self._kernel.name} that must run together need {count * group_bytes:,} "
                f"bytes of registers, scratch and LDS; the limit is {_MOST_BYTES >> 30} GiB"
            )
        return count

    def traced_wave(self, group: int | Sequence[int], wave: int) -> int:
        """Its number among all the waves."""
        x, y, z = place = _extent("trace_group", group, least=0)
        groups, waves = self.groups, self.waves_per_group
        if any(map(operator.ge, place, groups)) or not 0 <= wave < waves:
            present = f"there are {groups} groups of {waves} waves"
            raise LaunchError(f"cannot trace wave {wave} of group {place}: {present}")
        return ((z * groups[1] + y) * groups[0] + x) * waves + wave


def _extent(name: str, given: int | Sequence[int], least: int) -> Extent:
    try:
        sizes = list(map(operator.index, given if isinstance(given, Sequence | np.ndarray) else [given]))
    except TypeError:
        sizes = []
    if not 1 <= len(sizes) <= 3 or min(sizes) < least:
        raise LaunchError(f"`{name}` is one to three whole numbers of at least {least}, not {given!r}")
    x, y, z, *_ = *sizes, least, least
    return x, y, z
