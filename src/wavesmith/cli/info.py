"""`wavesmith info`."""

from __future__ import annotations

import argparse
import sys
from functools import partial

from wavesmith import collector
from wavesmith.cli import output, selecting
from wavesmith.cli.tables import table
from wavesmith.cli.workers import write_in_order
from wavesmith.diagnostics import counted
from wavesmith.files import read_input
from wavesmith.objects import elf
from wavesmith.objects.names import demangle_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from wavesmith.objects.containers import Entry
    from wavesmith.objects.image import Image
    from wavesmith.objects.kernels import KernelEntry
    from wavesmith.objects.resources import Occupancy

_HEADINGS = ["Code", "Wave", "VGPRs", "AGPRs", "SGPRs", "LDS", "Scratch", "Spills", "Occupancy", "Kernel"]
_MOST_DETAILED = 8
_OBJECTS_IN_A_PART = 16


def configure(parser: argparse.ArgumentParser) -> None:
    selecting.configure(parser)
    add = parser.add_argument
    add(
        "--arguments",
        action=argparse.BooleanOptionalAction,
        help=f"show each kernel's arguments; default: for one object with up to {_MOST_DETAILED} kernels",
    )
    add("--group-size", metavar="N", type=int, help="threads in a group, for occupancy; default: the most")
    add("--dynamic-lds", metavar="BYTES", type=int, default=0, help="LDS asked for at launch, for occupancy")
    add("--json", action="store_true", help="print the report as JSON")
    output.add_jobs_option(parser)


def run(arguments: argparse.Namespace) -> int:
    if (arguments.group_size is not None and arguments.group_size < 1) or arguments.dynamic_lds < 0:
        arguments.refuse("--group-size must be 1 or more, and --dynamic-lds 0 or more")
    _, entries = selecting.select(arguments, *read_input(arguments.file))
    report = _Report(arguments, entries)
    starts = range(0, len(entries), _OBJECTS_IN_A_PART)
    parts = [partial(map, report.on, entries[start : start + _OBJECTS_IN_A_PART]) for start in starts]
    write_in_order(parts, sys.stdout.buffer, output.cores_for(arguments), None)
    return 0


class _Report:
    def __init__(self, arguments: argparse.Namespace, entries: list[Entry]) -> None:
        self._arguments = arguments
        self._entries = entries

    def on(self, entry: Entry) -> bytes:
        with collector.paused():
            image, patterns = entry.image(), self._arguments.kernel
            kernels = image.matching(patterns) if patterns else image.kernel_entries
            demangle_all(kernel.name for kernel in kernels)
            if self._arguments.json:
                return self._json(entry, image, kernels).encode()
            return elf.encode_text("".join(self._text(image, kernels)))

    def _occupancy(self, kernel: KernelEntry) -> Occupancy:
        return kernel.occupancy(self._arguments.group_size, self._arguments.dynamic_lds)

    def _text(self, image: Image, kernels: list[KernelEntry]) -> Iterator[str]:
        version = f"code object version {image.version}" if image.version else "not for HSA"
        count = counted(len(kernels), "kernel")
        yield f"{image.name}: {image.target_id}, {_kind(image)}, {version}, {count}\n"
        if kernels:
            yield from table(_HEADINGS, map(self._row, kernels))
        is_detailed = self._arguments.arguments
        if is_detailed is None:
            is_detailed = len(kernels) <= _MOST_DETAILED and (
                len(self._entries) == 1 or self._arguments.kernel
            )
        for kernel in kernels if is_detailed else ():
            yield from _details(kernel)
        yield "\n"

    def _row(self, kernel: KernelEntry) -> list[object]:
        spills = kernel.vgpr_spills + kernel.sgpr_spills
        return [*_resources(kernel).values(), spills, self._occupancy(kernel), kernel.demangled_name]

    def _json(self, entry: Entry, image: Image, kernels: list[KernelEntry]) -> str:
        """The entry's line of a list."""
        import json

        described = {
            "name": image.name,
            "index": entry.index,
            "target": str(image.target_id),
            "kind": _kind(image),
            "version": image.version,
            "size": entry.size,
            "kernels": list(map(self._as_data, kernels)),
        }
        before = "[\n" if entry is self._entries[0] else ",\n"
        return before + json.dumps(described) + ("\n]\n" if entry is self._entries[-1] else "")

    def _as_data(self, kernel: KernelEntry) -> dict[str, Any]:
        occupancy = self._occupancy(kernel)
        return {
            "name": kernel.name,
            "demangled_name": kernel.demangled_name,
            "address": kernel.address,
            **_resources(kernel),
            "vgpr_spills": kernel.vgpr_spills,
            "sgpr_spills": kernel.sgpr_spills,
            "largest_group": kernel.largest_group,
            "occupancy": {
                "waves": occupancy.waves,
                "most": occupancy.most,
                "limited_by": occupancy.limited_by,
            },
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


def _kind(image: Image) -> str:
    return "relocatable" if image.is_relocatable else "loadable"


def _resources(kernel: KernelEntry) -> dict[str, int]:
    """In the order of `_HEADINGS`."""
    return {
        "code_size": kernel.size,
        "wave_size": kernel.descriptor.wave_size,
        "vgprs": kernel.vgprs,
        "agprs": kernel.agprs,
        "sgprs": kernel.sgprs,
        "lds": kernel.lds_size,
        "scratch": kernel.scratch_size,
    }


def _details(kernel: KernelEntry) -> Iterator[str]:
    sizes = f"{kernel.kernarg_size} bytes of arguments, groups of up to {kernel.largest_group} threads"
    yield f"\n  {elf.printable(kernel.name)}: {sizes}\n"
    rows = [
        [each.offset, each.size, each.kind, each.type_name or "", each.name or ""]
        for each in kernel.arguments
    ]
    if rows:
        yield from table(["Offset", "Size", "Kind", "Type", "Name"], rows)
