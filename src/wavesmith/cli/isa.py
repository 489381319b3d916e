"""`wavesmith isa`."""

from __future__ import annotations

import argparse
import glob
import json
from collections.abc import Iterable
from itertools import chain
from typing import Any

from wavesmith import catalog
from wavesmith.catalog import reports
from wavesmith.catalog.searching import newest_gpu_with
from wavesmith.diagnostics import TargetError
from wavesmith.disassembler.bare import from_hexadecimal
from wavesmith.encoding import Target, target

# What --json prints, and the lines of the report.
_Answer = tuple[Any, Iterable[str]]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("query", metavar="QUERY", nargs="*", help="mnemonics, or globs such as 'v_mfma_*'")
    add("--gpu", metavar="G", help="default: all GPUs, with the forms of the newest that has the instruction")
    add("--features", metavar="LIST", default="", help="such as +wavefrontsize64")
    add("--description", metavar="EXTRA.td", help="add these records to the description")
    add("--json", action="store_true", help="print the report as JSON")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--compare", nargs=2, metavar=("A", "B"), help="two GPUs' instructions that QUERY matches"
    )
    mode.add_argument(
        "--explain",
        action="store_true",
        help="show the fields of QUERY: bytes (`01 05 02 7e`), dwords (`7E020501`) or an instruction",
    )
    parser.set_defaults(refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    def gpu(name: str) -> Target:
        return target(name, arguments.features, arguments.description)

    query = " ".join(arguments.query).strip()
    if arguments.compare:
        data, lines = _compare(query or "*", *map(gpu, arguments.compare))
    elif not query:
        arguments.refuse("name an instruction, or a glob such as 'v_mfma_*'")
    elif not arguments.explain:
        data, lines = _look_up(query, gpu(arguments.gpu) if arguments.gpu else None, arguments)
    elif arguments.gpu:
        data, lines = _explain(query, gpu(arguments.gpu))
    else:
        arguments.refuse("--explain needs --gpu")
    print(json.dumps(data, indent=2, default=_plain) if arguments.json else "\n".join(lines))
    return 0


def _plain(value: object) -> object:
    """For JSON: bytes, or one of the catalog's dataclasses."""
    return value.hex() if isinstance(value, bytes) else vars(value)


def _compare(query: str, first: Target, second: Target) -> _Answer:
    found = catalog.compare(first, second, query)
    if not (found.in_both or found.only_first or found.only_second):
        raise TargetError(f"neither {first.name} nor {second.name} has an instruction that matches `{query}`")
    return found, reports.comparison(found)


def _look_up(query: str, gpu: Target | None, arguments: argparse.Namespace) -> _Answer:
    # A line that is pasted with its operands is looked up by its mnemonic.
    words = query.split()[: 1 if "," in query else None]
    infos = [
        *dict.fromkeys([each for word in words for each in catalog.find(word, gpu, arguments.description)])
    ]
    if len(infos) > 1:
        return infos, reports.index(infos)
    (info,) = infos
    mnemonic = words[0] if glob.escape(words[0]) == words[0] else info.name
    gpu = gpu or newest_gpu_with(mnemonic, info, arguments.features, arguments.description)
    forms = catalog.forms(mnemonic, gpu)
    if not forms:
        others = dict.fromkeys([form.syntax.split()[0] for form in catalog.forms(info.name, gpu)])
        raise TargetError(f"{gpu.name} has no `{mnemonic}`, only {', '.join(others)}")
    lines = [
        *reports.overview(info),
        f"\nForms on {gpu.name}",
        *chain.from_iterable(map(reports.form, forms)),
    ]
    return [vars(info) | {"gpu": gpu.name, "forms": forms}], lines


def _explain(query: str, gpu: Target) -> _Answer:
    found = catalog.explain(from_hexadecimal(query) or gpu.encode(query), gpu)
    return found, chain.from_iterable(map(reports.explanation, found))
