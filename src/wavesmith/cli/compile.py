"""`wavesmith compile`."""

from __future__ import annotations

import argparse
from typing import Any

from wavesmith.cli import output
from wavesmith.compiler import PASSES, Compilation, Options
from wavesmith.files import read_input


def _names(text: str) -> list[str]:
    return text.split(",")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="LLVM IR as text, or generic IR from --stop-after; - is standard input")
    add("-o", "--output", metavar="OUT", help="where to write; text goes to standard output without it")
    add("-S", dest="is_assembly", action="store_true", help="write assembly source")
    add("-O", dest="level", choices="0123s", help="accepted as by llc; there is one level")
    add("--gpu", "-mcpu", "--mcpu", metavar="G", help="such as gfx942; default: the IR's target-cpu")
    add("--features", "-mattr", "--mattr", metavar="LIST", action="append", default=[], help="such as -xnack")
    add("--description", metavar="EXTRA.td", help="add these instructions, patterns and rules")
    add = parser.add_argument_group("rules").add_argument
    names: dict[str, Any] = {"metavar": "NAME,...", "type": _names, "action": "extend", "default": []}
    add("--disable-rule", **names, help="rules or groups")
    add("--only-enable-rule", **names, help="all others are off")
    add("--trace-rules", action="store_true", help="say where each rule and pattern is used")
    add = parser.add_argument_group("passes", ", ".join(PASSES)).add_argument
    passes = [*PASSES, "all"]
    add("--print-after", metavar="PASS", choices=passes, action="append", default=[], help="or `all`")
    add("--stop-after", metavar="PASS", choices=PASSES, help="write the program as it is then")
    add("--verify-each", action="store_true", help="check the IR after each pass, and the allocation")
    add("--time-passes", action="store_true", help="say how long each took")


def run(arguments: argparse.Namespace) -> int:
    if arguments.output is None and not (arguments.is_assembly or arguments.stop_after):
        arguments.refuse("a code object needs -o OUT; -S prints assembly")
    name, source = read_input(arguments.file)
    options = Options(
        arguments.disable_rule,
        arguments.only_enable_rule,
        arguments.print_after,
        arguments.stop_after,
        arguments.verify_each,
        arguments.time_passes,
        arguments.trace_rules,
    )
    done = Compilation(
        bytes(source), arguments.gpu, ",".join(arguments.features), arguments.description, options, name
    )
    if done.stopped is not None:
        data = done.stopped.encode()
    else:
        data = done.assembly().encode() if arguments.is_assembly else done.code_object()
    with output.opened(arguments.output) as written:
        written.write(data)
    return 0
