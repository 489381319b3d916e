"""`wavesmith isa`."""

from __future__ import annotations

import argparse
import dataclasses
import json
from collections.abc import Iterable
from typing import Any

from wavesmith import catalog
from wavesmith.catalog import reports
from wavesmith.disassembler.bare import from_hexadecimal
from wavesmith.encoding import Target, target

_Answer = tuple[Any, Iterable[str]]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("query", metavar="QUERY", nargs="*", help="a mnemonic, or a glob such as 'v_mfma_*'")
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

    query = " ".join(arguments.query)
    if arguments.compare:
        found = catalog.compare(gpu(arguments.compare[0]), gpu(arguments.compare[1]), query or "*")
        data, lines = dataclasses.asdict(found), reports.comparison(found)
        answer: _Answer = data, lines
    elif not query:
        arguments.refuse("name an instruction, or a glob such as 'v_mfma_*'")
    elif arguments.explain:
        if not arguments.gpu:
            arguments.refuse("--explain needs --gpu")
        answer = _explain(query, gpu(arguments.gpu))
    else:
        answer = _look_up(query, gpu(arguments.gpu) if arguments.gpu else None, arguments)
    print(json.dumps(answer[0], indent=2, default=bytes.hex) if arguments.json else "\n".join(answer[1]))
    return 0


def _look_up(query: str, gpu: Target | None, arguments: argparse.Namespace) -> _Answer:
    infos = catalog.find(query, gpu, arguments.description)
    data = list(map(dataclasses.asdict, infos))
    if len(infos) > 1:
        return data, reports.index(infos)
    newest = [name for name in infos[0].gpus if "generic" not in name][-1]
    gpu = gpu or target(newest, arguments.features, arguments.description)
    forms = catalog.forms(query, gpu) or catalog.forms(infos[0].name, gpu)
    data[0] |= {"gpu": gpu.name, "forms": list(map(dataclasses.asdict, forms))}
    lines = [*reports.overview(infos[0]), f"\nForms on {gpu.name}"]
    return data, lines + [line for form in forms for line in reports.form(form)]


def _explain(query: str, gpu: Target) -> _Answer:
    data = from_hexadecimal(query) or gpu.encode(query)
    found = catalog.explain(data, gpu)
    return list(map(dataclasses.asdict, found)), (
        line for each in found for line in reports.explanation(each)
    )
