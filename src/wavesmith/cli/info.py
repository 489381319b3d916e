"""`wavesmith info`."""

from __future__ import annotations

import argparse
import sys

from wavesmith.cli import selecting
from wavesmith.cli.output import table
from wavesmith.files import read_input
from wavesmith.objects import elf
from wavesmith.objects.summaries import summarize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_COUNTS = {"VGPRs": "vgprs", "AGPRs": "agprs", "SGPRs": "sgprs", "LDS": "lds", "Scratch": "scratch"}
_MOST_DETAILED = 8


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


def run(arguments: argparse.Namespace) -> int:
    if (arguments.group_size is not None and arguments.group_size < 1) or arguments.dynamic_lds < 0:
        arguments.refuse("--group-size must be 1 or more, and --dynamic-lds 0 or more")
    _, entries = selecting.select(arguments, *read_input(arguments.file))
    summaries = (
        summarize(each, arguments.kernel, arguments.group_size, arguments.dynamic_lds) for each in entries
    )
    if arguments.json:
        chunks = _json(summaries)
    else:
        is_short = len(entries) == 1 or bool(arguments.kernel)
        chunks = ("".join(_report(each, arguments.arguments, is_short)) for each in summaries)
    sys.stdout.buffer.writelines(map(elf.encode_text, chunks))
    return 0


def _json(summaries: Iterable[dict[str, Any]]) -> Iterator[str]:
    """A list with a line for each object, so that only one is in memory at a time."""
    import json

    for index, summary in enumerate(summaries):
        yield ("," if index else "[") + "\n" + json.dumps(summary)
    yield "\n]\n"


def _report(summary: dict[str, Any], shows_arguments: bool | None, is_short: bool) -> Iterator[str]:
    kernels = summary["kernels"]
    version = f"code object version {summary['version']}" if summary["version"] else "not for HSA"
    count = f"{len(kernels)} kernel{'s' * (len(kernels) != 1)}"
    yield f"{summary['name']}: {summary['target']}, {summary['kind']}, {version}, {count}\n"
    if kernels:
        yield from table(["Code", "Wave", *_COUNTS, "Spills", "Occupancy", "Kernel"], map(_row, kernels))
    if shows_arguments or (shows_arguments is None and is_short and len(kernels) <= _MOST_DETAILED):
        for kernel in kernels:
            yield from _details(kernel)
    yield "\n"


def _row(kernel: dict[str, Any]) -> list[object]:
    occupancy = kernel["occupancy"]
    cause = f" ({', '.join(occupancy['limited_by'])})" if occupancy["limited_by"] else ""
    return [
        *(kernel[key] for key in ("code_size", "wave_size", *_COUNTS.values())),
        kernel["vgpr_spills"] + kernel["sgpr_spills"],
        f"{occupancy['waves']}/{occupancy['most']}{cause}",
        kernel["demangled_name"],
    ]


def _details(kernel: dict[str, Any]) -> Iterator[str]:
    sizes = f"{kernel['kernarg_size']} bytes of arguments, groups of up to {kernel['largest_group']} threads"
    yield f"\n  {elf.printable(kernel['name'])}: {sizes}\n"
    rows = [
        [each["offset"], each["size"], each["kind"], each["type"] or "", each["name"] or ""]
        for each in kernel["arguments"]
    ]
    if rows:
        yield from table(["Offset", "Size", "Kind", "Type", "Name"], rows)
