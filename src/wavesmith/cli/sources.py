"""The options of the commands that read assembly source."""

from __future__ import annotations

import argparse

from wavesmith.expressions import ExpressionError, evaluate


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-I", dest="include", metavar="DIR", action="append", help="a folder for .include")
    add("--defsym", "-defsym", metavar="NAME=VALUE", type=_definition, action="append", help="a constant")
    parser.set_defaults(include=[], defsym=[])


def _definition(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    try:
        number = evaluate(value)
    except ExpressionError as error:
        raise argparse.ArgumentTypeError(f"expected NAME=NUMBER, not `{text}`: {error.message}") from None
    assert isinstance(number, int), "with no symbols, nothing is deferred"
    return name, number
