"""`wavesmith tblgen`: evaluate a TableGen file, with llvm-tblgen's options."""

from __future__ import annotations

import argparse
import filecmp
import gc
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from wavesmith.diagnostics import TableGenError
from wavesmith.files import write_atomically
from wavesmith.tablegen.database import Database, Request
from wavesmith.tablegen.json_output import json_chunks
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.loading import database_of, read_root
from wavesmith.tablegen.source import SourceFile, normalized
from wavesmith.tablegen.text_output import text_chunks

_BACK_ENDS: dict[str, tuple[Callable[[Database], Iterable[bytes]], str]] = {
    "print-records": (text_chunks, "print all classes and records (the default)"),
    "dump-json": (json_chunks, "print all records as JSON"),
    "null-backend": (lambda _: (), "only check the input"),
}
_SECONDS_BEFORE_PROGRESS = 1.0


def configure(parser: argparse.ArgumentParser) -> None:
    def spellings(name: str) -> tuple[str, str]:
        return f"--{name}", f"-{name}"

    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="the root file; - is standard input"
    )
    actions = parser.add_mutually_exclusive_group()
    for name, (_, summary) in _BACK_ENDS.items():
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
    add(*spellings("write-if-changed"), action="store_true", help="leave OUT alone if it would not change")
    add(*spellings("no-cache"), action="store_true", help="neither read nor fill the cache")
    add(*spellings("no-warn-on-unused-template-args"), action="store_true", help=argparse.SUPPRESS)
    parser.set_defaults(back_end="print-records", usage_error=parser.error)


def run(arguments: argparse.Namespace) -> int:
    if arguments.dependencies and arguments.output == "-":
        arguments.usage_error("-d needs -o")
    is_piped = arguments.file == "-"
    root = (
        SourceFile("<stdin>", normalized(sys.stdin.buffer.read())) if is_piped else read_root(arguments.file)
    )
    request = Request(
        root, ["", *arguments.include_dirs], arguments.defines, arguments.back_end == "print-records"
    )
    with room_to_work():
        with _progress(root.path) as progress:
            database = database_of(request, use_cache=not (is_piped or arguments.no_cache), progress=progress)
        for message in database.messages:
            print(message, file=sys.stderr)
        try:
            _write(arguments, _BACK_ENDS[arguments.back_end][0](database))
        except RecursionError:
            raise TableGenError("a value is nested too deeply to print") from None
        # Otherwise the collector would walk millions of values as the process exits.
        gc.freeze()
    if arguments.dependencies:
        rule = " ".join([f"{arguments.output}:", *sorted(set(database.includes.values()))])
        write_atomically(arguments.dependencies, [os.fsencode(rule + "\n")])
    return 0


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


@contextmanager
def _progress(title: str) -> Iterator[Callable[[float], None] | None]:
    """On a terminal, a bar that appears once the run has proved to be long."""
    if not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + _SECONDS_BEFORE_PROGRESS
    bar = None

    def report(fraction: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if bar is None:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            bar = stack.enter_context(
                Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            )
            bar.add_task(escape(os.path.basename(title)), total=1)
        bar.update(bar.task_ids[0], completed=fraction, refresh=True)
        due = time.monotonic() + 0.1

    with ExitStack() as stack:
        yield report
