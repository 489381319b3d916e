"""What `wavesmith info` says of a code object, as plain data."""

from __future__ import annotations

from wavesmith.objects.names import demangle_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from wavesmith.objects.containers import Entry
    from wavesmith.objects.kernels import KernelEntry


def summarize(
    entry: Entry, patterns: Sequence[str], group_size: int | None, dynamic_lds: int
) -> dict[str, Any]:
    image = entry.image()
    kernels = image.matching(patterns) if patterns else image.kernel_entries
    demangle_all(kernel.name for kernel in kernels)
    return {
        "name": image.name,
        "index": entry.index,
        "target": str(image.target_id),
        "kind": "relocatable" if image.is_relocatable else "loadable",
        "version": image.version,
        "size": entry.size,
        "kernels": [_kernel(kernel, group_size, dynamic_lds) for kernel in kernels],
    }


def _kernel(kernel: KernelEntry, group_size: int | None, dynamic_lds: int) -> dict[str, Any]:
    occupancy = kernel.occupancy(group_size, dynamic_lds)
    return {
        "name": kernel.name,
        "demangled_name": kernel.demangled_name,
        "address": kernel.address,
        "code_size": kernel.size,
        "wave_size": kernel.descriptor.wave_size,
        "vgprs": kernel.vgprs,
        "agprs": kernel.agprs,
        "sgprs": kernel.sgprs,
        "lds": kernel.lds_size,
        "scratch": kernel.scratch_size,
        "vgpr_spills": kernel.vgpr_spills,
        "sgpr_spills": kernel.sgpr_spills,
        "largest_group": kernel.largest_group,
        "occupancy": {"waves": occupancy.waves, "most": occupancy.most, "limited_by": occupancy.limited_by},
        "kernarg_size": kernel.kernarg_size,
        "arguments": [
            {
                "name": each.name,
                "type": each.type_name,
                "kind": each.kind,
                "offset": each.offset,
                "size": each.size,
            }
            for each in kernel.arguments
        ],
    }
