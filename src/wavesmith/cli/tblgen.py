"""`wavesmith tblgen`: evaluate a TableGen file, with llvm-tblgen's options."""

from __future__ import annotations

import argparse
import filecmp
import os
import sys
import tempfile
from collections.abc import Iterable

from wavesmith.cli.output import refuse_to_replace
from wavesmith.cli.progress import progress_bar
from wavesmith.diagnostics import TableGenError
from wavesmith.files import write_atomically
from wavesmith.tablegen.database import Database, Request
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.loading import database_of, read_root
from wavesmith.tablegen.printing.json import json_chunks
from wavesmith.tablegen.printing.text import text_chunks

_BACK_ENDS = {
    "print-records": "print all classes and records (the default)",
    "dump-json": "print all records as JSON",
    "gen-instr-info": "print the opcodes and instruction descriptors as C++, or with --json as JSON",
    "null-backend": "only check the input",
}


def configure(parser: argparse.ArgumentParser) -> None:
    def spellings(name: str) -> tuple[str, str]:
        return f"--{name}", f"-{name}"

    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="the root file; - is standard input"
    )
    actions = parser.add_mutually_exclusive_group()
    for name, summary in _BACK_ENDS.items():
        actions.add_argument(
            *spellings(name), dest="back_end", action="store_const", const=name, help=summary
        )
    add = parser.add_argument
    add(
        "-I",
        "--I",
        dest="include_dirs",
        action="append",
        default=[],
        metavar="DIR",
        help="search DIR for includes",
    )
    add("-D", "--D", dest="defines", action="append", default=[], metavar="MACRO", help="define MACRO")
    add("-o", "--o", dest="output", default="-", metavar="OUT", help="write to OUT")
    add(
        "-d", "--d", dest="dependencies", metavar="DEPFILE", help="list the included files for make; needs -o"
    )
    add(*spellings("json"), action="store_true", help="with --gen-instr-info, print JSON")
    add(*spellings("write-if-changed"), action="store_true", help="leave OUT alone if it would not change")
    add(*spellings("no-cache"), action="store_true", help="neither read nor fill the cache")
    add(*spellings("no-warn-on-unused-template-args"), action="store_true", help=argparse.SUPPRESS)
    parser.set_defaults(back_end="print-records", usage_error=parser.error)


def run(arguments: argparse.Namespace) -> int:
    if arguments.dependencies and arguments.output == "-":
        arguments.usage_error("-d needs -o")
    if arguments.json and arguments.back_end != "gen-instr-info":
        arguments.usage_error("--json goes with --gen-instr-info; for the records there is --dump-json")
    root = read_root(arguments.file)
    request = Request(
        root, ["", *arguments.include_dirs], arguments.defines, arguments.back_end == "print-records"
    )
    use_cache = not (arguments.file == "-" or arguments.no_cache)
    with room_to_work():
        with progress_bar(root.path) as progress:
            database = database_of(request, use_cache=use_cache, progress=progress)
        for source in database.texts:
            for output in (arguments.output, arguments.dependencies):
                refuse_to_replace(source, output, arguments.usage_error)
        for message in database.messages:
            print(message, file=sys.stderr)
        try:
            _write(arguments, _output(arguments, request, database, use_cache))
        except RecursionError:
            raise TableGenError("a value is nested too deeply to print") from None
    if arguments.dependencies:
        rule = " ".join([f"{arguments.output}:", *sorted(set(database.includes.values()))])
        write_atomically(arguments.dependencies, [os.fsencode(rule + "\n")])
    return 0


def _output(
    arguments: argparse.Namespace, request: Request, database: Database, use_cache: bool
) -> Iterable[bytes]:
    if arguments.back_end == "gen-instr-info":
        from wavesmith.explore import Tree, instruction_table
        from wavesmith.explore.tools.instr_info.printing import cpp_lines, json_lines

        table = instruction_table(Tree(request, database, cache=use_cache))
        return [text.encode() for text in (json_lines if arguments.json else cpp_lines)(table)]
    if arguments.back_end == "null-backend":
        return ()
    return json_chunks(database) if arguments.back_end == "dump-json" else text_chunks(database)


def _write(arguments: argparse.Namespace, chunks: Iterable[bytes]) -> None:
    if arguments.output == "-":
        sys.stdout.buffer.writelines(chunks)
    elif arguments.write_if_changed and os.path.isfile(arguments.output):
        with tempfile.NamedTemporaryFile() as new:
            new.writelines(chunks)
            new.flush()
            if not filecmp.cmp(new.name, arguments.output, shallow=False):
                new.seek(0)
                write_atomically(arguments.output, iter(lambda: new.read(1 << 20), b""))
    else:
        write_atomically(arguments.output, chunks)
