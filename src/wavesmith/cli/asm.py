"""`wavesmith asm`. It also takes llvm-mc's spelling of the options that they share."""

from __future__ import annotations

import argparse
import sys

from wavesmith import collector
from wavesmith.assembler import Options, Program
from wavesmith.cli import output, sources
from wavesmith.files import read_input
from wavesmith.objects.target_id import OS_ABIS, WRITTEN_VERSIONS


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", nargs="?", default="-", help="the source; - is standard input")
    add("-o", "--output", metavar="OUT", help="where to write; - is standard output")
    add("--gpu", "-mcpu", "--mcpu", metavar="G", help="such as gfx90a:xnack-; default: .amdgcn_target")
    add("--features", "-mattr", "--mattr", metavar="LIST", action="append", help="such as +wavefrontsize64")
    add("-c", dest="filetype", action="store_const", const="obj", help="write a relocatable object")
    sources.configure(parser)
    versions = ("--code-object-version", "--amdhsa-code-object-version")
    add(*versions, dest="version", type=int, choices=WRITTEN_VERSIONS, help="if the source does not say")
    add("--description", metavar="EXTRA.td", help="add these records to the description")
    add(
        "-triple",
        "--triple",
        dest="system",
        type=_system,
        default="amdgcn-amd-amdhsa",
        metavar="TRIPLE",
        help="as for llvm-mc",
    )
    add("-filetype", "--filetype", choices=("obj", "asm", "null"), help="obj is -c; null only checks")
    add(
        "-show-encoding",
        "--show-encoding",
        dest="filetype",
        action="store_const",
        const="asm",
        help="print bytes",
    )
    output.add_jobs_option(parser)


def _system(triple: str) -> str:
    architecture, *rest = triple.split("-")
    if architecture != "amdgcn":
        raise argparse.ArgumentTypeError(f"`{triple}` is not for amdgcn")
    return next((part for part in reversed(rest) if part in OS_ABIS), "unknown")


def run(arguments: argparse.Namespace) -> int:
    kind = arguments.filetype
    if kind not in ("asm", "null") and not arguments.output:
        arguments.refuse("name the output with -o, or ask for -show-encoding")
    name, text = read_input(arguments.file)
    features = ",".join(arguments.features or ())
    options = Options(
        arguments.gpu,
        features,
        arguments.description,
        arguments.include,
        dict(arguments.defsym),
        arguments.version,
        arguments.system,
    )
    with collector.paused(is_kept=True):
        program = Program(text, options, name, output.cores_for(arguments))
    for path in program.included:
        output.refuse_to_replace(path, arguments.output, arguments.refuse)
    for remark in program.remarks:
        print(remark, file=sys.stderr)
    if kind == "null":
        return 0
    if kind == "asm":
        from wavesmith.assembler.tracing import show_encodings

        data = "".join(show_encodings(program)).encode("utf-8", "surrogateescape")
    else:
        data = program.relocatable() if kind == "obj" else program.loadable()
    with output.opened(arguments.output) as written:
        written.write(data)
    return 0
