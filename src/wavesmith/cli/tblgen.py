"""`wavesmith tblgen`: evaluate a TableGen file, with llvm-tblgen's options."""

from __future__ import annotations

import argparse
import os
import re
import sys
from contextlib import nullcontext
from typing import BinaryIO, NoReturn, cast

from wavesmith import cores
from wavesmith.cli.output import add_jobs_option, cores_for, opened, refuse_to_replace
from wavesmith.cli.progress import progress_bar
from wavesmith.cli.workers import write_in_order
from wavesmith.diagnostics import TableGenError
from wavesmith.files import write_atomically
from wavesmith.tablegen.database import Database, Request
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.loading import obtain, read_root
from wavesmith.tablegen.printing import Part

_BACK_ENDS = {
    "print-records": "print all classes and records (the default)",
    "dump-json": "print all records as JSON",
    "gen-instr-info": "print the opcodes and instruction descriptors as C++, or with --json as JSON",
    "null-backend": "only check the input",
}
_UNKNOWN_BACK_END = r"unrecognized arguments:.*? (--?(?:gen|print|dump)-[\w-]+)"
_RECORDS_WORTH_A_CORE = 10_000


def _spellings(name: str) -> tuple[str, str]:
    return f"--{name}", f"-{name}"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="the root file; - is standard input")
    choose = parser.add_mutually_exclusive_group().add_argument
    for name, summary in _BACK_ENDS.items():
        choose(*_spellings(name), dest="back_end", action="store_const", const=name, help=summary)
    add(
        "-I", "--I", dest="folders", action="append", default=[], metavar="DIR", help="look for includes here"
    )
    add("-D", "--D", dest="defines", action="append", default=[], metavar="MACRO", help="define MACRO")
    add("-o", "--o", dest="output", default="-", metavar="OUT", help="write to OUT")
    add("-d", "--d", dest="depfile", metavar="DEPFILE", help="list the included files for make; needs -o")
    add(*_spellings("json"), action="store_true", help="with --gen-instr-info, print JSON")
    add(*_spellings("write-if-changed"), action="store_true", help="leave OUT alone if it would not change")
    add(*_spellings("no-cache"), action="store_true", help="neither read nor fill the cache")
    add(*_spellings("no-warn-on-unused-template-args"), action="store_true", help=argparse.SUPPRESS)
    add_jobs_option(parser)
    parser.set_defaults(back_end="print-records")
    _explain_missing_back_ends(parser)


def _explain_missing_back_ends(parser: argparse.ArgumentParser) -> None:
    """LLVM, Clang and MLIR have hundreds, so they are known by their form."""
    refuse = parser.error

    def error(message: str) -> NoReturn:
        if flag := re.match(_UNKNOWN_BACK_END, message):
            known = ", ".join(f"--{name}" for name in _BACK_ENDS)
            message = (
                f"there is no back end {flag[1]}; there are {known}, and wavesmith.tablegen for your own"
            )
        refuse(message)

    parser.error = error  # type: ignore[method-assign]


def run(arguments: argparse.Namespace) -> int:
    if arguments.depfile and arguments.output == "-":
        arguments.refuse("-d needs -o")
    if arguments.json and arguments.back_end != "gen-instr-info":
        arguments.refuse("--json goes with --gen-instr-info; for the records there is --dump-json")
    jobs, use_cache = cores_for(arguments), not (arguments.file == "-" or arguments.no_cache)
    wants_classes = arguments.back_end == "print-records"
    request = Request(read_root(arguments.file), ["", *arguments.folders], arguments.defines, wants_classes)
    with room_to_work():
        with progress_bar(request.root.path) as progress:
            database, keep = obtain(request, use_cache=use_cache, progress=progress)
        for source in database.texts:
            for output in (arguments.output, arguments.depfile):
                refuse_to_replace(source, output, arguments.refuse)
        for message in database.messages:
            print(message, file=sys.stderr)
        if arguments.back_end == "null-backend" or len(database.defs) < _RECORDS_WORTH_A_CORE:
            jobs = 1
        with cores.meanwhile(keep, jobs) if keep else nullcontext():
            try:
                _write(arguments, _parts(arguments, request, database, use_cache), jobs)
            except RecursionError:
                raise TableGenError("a value is nested too deeply to print") from None
    if arguments.depfile:
        rule = " ".join([f"{arguments.output}:", *sorted(set(database.includes.values()))])
        write_atomically(arguments.depfile, [os.fsencode(rule + "\n")])
    return 0


def _parts(
    arguments: argparse.Namespace, request: Request, database: Database, use_cache: bool
) -> list[Part]:
    match arguments.back_end:
        case "print-records":
            from wavesmith.tablegen.printing.text import text_parts

            return text_parts(database)
        case "dump-json":
            from wavesmith.tablegen.printing.json import json_parts

            return json_parts(database)
        case "gen-instr-info":
            from wavesmith.explore import Tree, instruction_table
            from wavesmith.explore.tools.instr_info.printing import cpp_lines, json_lines

            table = instruction_table(Tree(request, database, cache=use_cache))
            return [lambda: [line.encode() for line in (json_lines if arguments.json else cpp_lines)(table)]]
    return []


def _write(arguments: argparse.Namespace, parts: list[Part], jobs: int) -> None:
    if not (arguments.write_if_changed and arguments.output != "-" and os.path.isfile(arguments.output)):
        with opened(arguments.output) as file:
            write_in_order(parts, file, jobs, None)
        return
    import filecmp
    import tempfile

    with tempfile.NamedTemporaryFile() as new:
        write_in_order(parts, cast("BinaryIO", new), jobs, None)
        if not filecmp.cmp(new.name, arguments.output, shallow=False):
            new.seek(0)
            write_atomically(arguments.output, iter(lambda: new.read(1 << 20), b""))
