"""The options that choose code objects and kernels within a file, for the commands that read them."""

from __future__ import annotations

import argparse

from wavesmith.objects.containers import Container

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.objects.containers import Entry

ADVICE = "choose one with --gpu, --kernel or --index"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a code object, offload bundle or host library; - is standard input")
    add("--gpu", "--mcpu", "-mcpu", metavar="G", help="only code for this GPU, such as gfx90a:xnack-")
    add(
        "--kernel",
        metavar="NAME",
        action="append",
        default=[],
        help="only this kernel: its symbol, its demangled name or a glob; may be repeated",
    )
    add("--index", metavar="N", type=int, help="only this code object, as `wavesmith bundle list` numbers it")
    add("--features", "--mattr", "-mattr", metavar="LIST", default="", help="such as +wavefrontsize64")
    add("--description", metavar="EXTRA.td", help="add these records to the description")
    parser.set_defaults(refuse=parser.error)


def select(arguments: argparse.Namespace, name: str, data: memoryview) -> tuple[Container, list[Entry]]:
    container = Container(data, name, arguments.features, arguments.description)
    return container, container.select(arguments.gpu, arguments.kernel, arguments.index)
