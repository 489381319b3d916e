"""The `wavesmith` command: finds the subcommand, and turns failures into messages and exit codes.

A subcommand is a module here with `configure(parser)` and `run(arguments) -> int`. Only the one that was
asked for is imported, because start-up is most of a small job's time.
"""

from __future__ import annotations

import argparse
import gc
import importlib
import os
import sys

from wavesmith.diagnostics import WavesmithError

_COMMANDS = {
    "asm": "assemble source into a code object",
    "disasm": "list a code object, or turn it back into source",
    "info": "show kernels, their arguments and their resources",
    "bundle": "list, extract and replace the code objects of a library or bundle",
    "isa": "look up instructions, compare GPUs, explain bytes",
    "check": "find missing waits, hazards, and descriptors that disagree with the code",
    "run": "emulate a kernel, with no GPU",
    "compile": "compile LLVM IR into a code object",
    "tblgen": "evaluate a TableGen file",
    "td": "show, cross-reference, compare and lint .td files, or serve an editor",
}


class _Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str) -> None:
        # Asking for the terminal's width would import shutil and its compressors on every run.
        super().__init__(prog, width=100)


def start() -> int:
    """`main`, in a process of its own."""
    import signal

    # Unwinding removes an output that is half written.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if sys.stdout is None:
        # It is closed. With this in its place, writing to it is an ordinary error.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    status = main()
    gc.freeze()  # or the collector would walk all that the job made as the process exits
    try:
        if not sys.stdout.closed:
            sys.stdout.flush()
    except OSError:
        # That has been reported, and Python would flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    try:
        status = _dispatch(argv)
        sys.stdout.flush()
    except WavesmithError as error:
        print(error.report(), file=sys.stderr)
        return 1
    except BrokenPipeError:
        return 141
    except OSError as error:
        print(f"{error.filename or 'wavesmith'}: error: {error.strerror or error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("wavesmith: error: out of memory", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0] not in _COMMANDS:
        overview = _overview()
        overview.parse_args(argv[:1])
        overview.error("a command is needed")
    name = argv[0]
    command = importlib.import_module(f"wavesmith.cli.{name}")
    parser = argparse.ArgumentParser(
        f"wavesmith {name}", description=_COMMANDS[name], allow_abbrev=False, formatter_class=_Formatter
    )
    command.configure(parser)
    status: int = command.run(parser.parse_args(argv[1:]))
    return status


def _overview() -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser("wavesmith", description="An AMD GPU back end driven by TableGen.")
    parser.add_argument("--version", action="version", version=f"wavesmith {version('wavesmith')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
