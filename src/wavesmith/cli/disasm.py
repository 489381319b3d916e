"""`wavesmith disasm`."""

from __future__ import annotations

import argparse
import sys
from functools import partial

from wavesmith import collector
from wavesmith.cli import output, selecting
from wavesmith.cli.progress import progress_bar
from wavesmith.cli.workers import write_in_order
from wavesmith.diagnostics import ObjectError
from wavesmith.disassembler.bare import bare_code
from wavesmith.disassembler.listing import cut_up, extents_of, raw_extent, text_of
from wavesmith.encoding import target
from wavesmith.files import read_input
from wavesmith.objects import elf
from wavesmith.objects.containers import is_container

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.disassembler.listing import Extent
    from wavesmith.objects.image import Image

# In bytes of code. A part's text is about 16 times that, and waits in memory for its turn.
_SMALLEST_PART, _LARGEST_PART = 1 << 17, 3 << 19


def configure(parser: argparse.ArgumentParser) -> None:
    selecting.configure(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="OUT", help="where to write; default: standard output")
    add("--source", action="store_true", help="write source that assembles back to the same bytes")
    add("--raw", action="store_true", help="the file is bare instructions, even if it starts like an object")
    add("-C", "--demangle", action="store_true", help="show C++ names in the listing")
    output.add_jobs_option(parser)
    add(
        "--progress",
        action=argparse.BooleanOptionalAction,
        help="show a progress bar; default: for a long job, if standard error is a terminal",
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.raw and not arguments.gpu:
        arguments.refuse("--raw needs --gpu")
    name, data = read_input(arguments.file)
    if arguments.raw or (data and not is_container(data)):
        if not arguments.gpu:
            cure = "if it holds bare instructions, name their GPU with --gpu"
            raise ObjectError(f"{name} is no code object, offload bundle or host library; {cure}")
        if arguments.kernel or arguments.index is not None:
            raise ObjectError(f"{name} is bare instructions, with no kernels or code objects to choose from")
        gpu = target(arguments.gpu, arguments.features, arguments.description)
        code = data if arguments.raw else bare_code(data, name)
        if arguments.source:
            from wavesmith.disassembler.source import image_around

            _write_source(image_around(code, name, gpu, arguments.features, arguments.description), arguments)
        else:
            _write_listing([raw_extent(code, gpu)], arguments)
        return 0
    container, entries = selecting.select(arguments, name, data)
    if arguments.source:
        _write_source(container.only(entries, selecting.ADVICE).image(), arguments)
        return 0
    listed = (extents_of(entry.image, arguments.kernel, arguments.demangle) for entry in entries)
    _write_listing([extent for extents in listed for extent in extents], arguments)
    return 0


def _write_source(image: Image, arguments: argparse.Namespace) -> None:
    from wavesmith.disassembler.source import Source

    with collector.paused(is_kept=True), output.opened(arguments.output) as file:
        source = Source(image, arguments.kernel)
        file.writelines(map(elf.encode_text, source.text()))
    for warning in source.warnings:
        print(warning, file=sys.stderr)


def _write_listing(extents: list[Extent], arguments: argparse.Namespace) -> None:
    total = sum(extent.end - extent.start for extent in extents)
    cores = output.cores_for(arguments)
    rounds = -(-total // (cores * _LARGEST_PART)) or 1
    parts = cut_up(extents, max(-(-total // (cores * rounds)), _SMALLEST_PART))
    with collector.paused(is_kept=True), output.opened(arguments.output) as file:
        is_wanted = False if arguments.progress is None and file.isatty() else arguments.progress
        with progress_bar("listing", is_wanted) as report:
            write_in_order([partial(text_of, part) for part in parts], file, cores, report)
