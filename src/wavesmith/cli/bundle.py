"""`wavesmith bundle`."""

from __future__ import annotations

import argparse
import os
import re
import stat
import sys

from wavesmith.cli import output, selecting
from wavesmith.cli.tables import table
from wavesmith.files import read_input, write_atomically
from wavesmith.objects import elf
from wavesmith.objects.containers import Container

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.objects.containers import Entry


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, action, summary in (
        ("list", _list, "show the code objects in a file"),
        ("extract", _extract, "write code objects to files of their own"),
        ("replace", _replace, "write a copy of a file with one code object changed"),
    ):
        verb = verbs.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        selecting.configure(verb)
        verb.set_defaults(action=action)
    verbs.choices["list"].add_argument("--json", action="store_true", help="print the report as JSON")
    verbs.choices["extract"].add_argument(
        "-o",
        "--output",
        metavar="OUT",
        required=True,
        help="a folder; or for one object, a file whose name ends in .co, .hsaco or .o, or -",
    )
    verbs.choices["replace"].set_defaults(inputs=("new", "description"))
    add = verbs.choices["replace"].add_argument
    add("new", metavar="NEW", help="the code object to put in; its GPU and kernels tell which it replaces")
    add("-o", "--output", metavar="OUT", required=True, help="where to write; it may be FILE itself")
    add("--force", action="store_true", help="allow NEW to lack symbols, or to take other arguments")


def run(arguments: argparse.Namespace) -> int:
    arguments.action(arguments, *selecting.select(arguments, *read_input(arguments.file)))
    return 0


def _list(arguments: argparse.Namespace, _: Container, entries: list[Entry]) -> None:
    rows = [
        {
            "index": entry.index,
            "target": str(entry.target_id),
            "size": entry.size,
            "bundle": entry.place[0].offset if entry.place else 0,
            "compression": entry.place and entry.place[0].compression,
            "id": entry.place and entry.place[1].id,
        }
        for entry in entries
    ]
    if arguments.json:
        import json

        print(json.dumps(rows, indent=2))
        return
    cells = (["" if value is None else value for value in row.values()] for row in rows)
    lines = table(["Index", "Target", "Size", "Bundle at", "Compression", "Entry"], cells)
    sys.stdout.buffer.writelines(map(elf.encode_text, lines))


def _extract(arguments: argparse.Namespace, container: Container, entries: list[Entry]) -> None:
    path = arguments.output
    if path == "-" or (path.endswith((".co", ".hsaco", ".o")) and not os.path.isdir(path)):
        entry = container.only(entries, f"{selecting.ADVICE}, or name a folder")
        with output.opened(path) as file:
            file.write(entry.data())
        return
    os.makedirs(path, exist_ok=True)
    stem = os.path.basename(arguments.file).partition(".")[0].strip("-") or "code"
    for entry in entries:
        # The target comes from inside the file, so only harmless characters of it reach the name.
        target = re.sub(r"[^A-Za-z0-9+-]", "_", str(entry.target_id))[:64]
        written = os.path.join(path, f"{stem}-{entry.index}-{target}.co")
        output.refuse_to_replace(arguments.file, written, arguments.refuse)
        write_atomically(written, [entry.data()])
        print(written)


def _replace(arguments: argparse.Namespace, container: Container, entries: list[Entry]) -> None:
    from wavesmith.objects.containers.replacing import replace

    name, data = read_input(arguments.new)
    new = Container(data, name, arguments.features, arguments.description)
    image = new.only(new.entries, "extract one first").image()
    entry, pieces = replace(container, entries, image, arguments.force, selecting.ADVICE)
    is_new_file = arguments.output != "-" and not os.path.exists(arguments.output)
    with output.opened(arguments.output) as file:
        file.writelines(pieces)
    if is_new_file and os.path.isfile(arguments.file):
        # The copy of a program or library can be run too.
        runnable = os.stat(arguments.file).st_mode & 0o111
        os.chmod(arguments.output, stat.S_IMODE(os.stat(arguments.output).st_mode) | runnable)
    print(f"replaced {entry.name}", file=sys.stderr)
