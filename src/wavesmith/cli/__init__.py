"""The `wavesmith` command: finds the subcommand, and turns failures into messages and exit codes.

A subcommand is a module here with `configure(parser)` and `run(arguments) -> int`. Only the one that was
asked for is imported, because start-up is most of a small job's time.

Every command's arguments have `refuse`, for wrong usage, and `inputs`: the arguments that name files which
its `output` must not replace.
"""

from __future__ import annotations

import argparse
import atexit
import importlib
import io
import os
import signal
import sys

from wavesmith import collector
from wavesmith.cli.output import refuse_to_replace
from wavesmith.diagnostics import WavesmithError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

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


def start() -> NoReturn:
    """`main`, in a process of its own."""
    _prepare_process()
    try:
        status = main()
    except SystemExit as request:
        status = request.code if isinstance(request.code, int) else int(request.code is not None)
    # Freeing all that a large job made would add a tenth to its time, so do only what exiting needs.
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.close()
        except OSError:  # that has been reported, or cannot be
            status = status or 1
    os._exit(status)


def _prepare_process() -> None:
    # The emulator's products are small, and starting a thread for each core takes longer than loading NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in ("SIGTERM", "SIGHUP"):
        # Unwinding removes an output that is half written. `nohup` has asked for one to be ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    # With these in the place of closed streams, using one is an ordinary error and messages go nowhere.
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    try:
        status = _dispatch(argv)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        return 128 + 13  # as if by SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except WavesmithError as error:
        message = error.report()
    except OSError as error:
        message = f"{error.filename or 'wavesmith'}: error: {error.strerror or error}"
    except MemoryError:
        message = "wavesmith: error: out of memory"
    # Only here has the job's memory been given back.
    print(message, file=sys.stderr)
    return 1


def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0] not in _COMMANDS:
        overview = _overview()
        overview.parse_args(argv[:1])
        overview.error("a command is needed")
    name = argv[0]
    with collector.paused():
        command = importlib.import_module(f"wavesmith.cli.{name}")
    parser = argparse.ArgumentParser(
        f"wavesmith {name}", description=_COMMANDS[name], allow_abbrev=False, formatter_class=_Formatter
    )
    parser.set_defaults(refuse=parser.error, inputs=("file", "description"))
    command.configure(parser)
    arguments = parser.parse_args(argv[1:])
    for each in arguments.inputs:
        refuse_to_replace(vars(arguments).get(each), vars(arguments).get("output"), arguments.refuse)
    status: int = command.run(arguments)
    return status


def _overview() -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser("wavesmith", description="An AMD GPU back end driven by TableGen.")
    parser.add_argument("--version", action="version", version=f"wavesmith {version('wavesmith')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
