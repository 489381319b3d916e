"""`wavesmith check`. Findings go to standard output as they are found, and the tally to standard error."""

from __future__ import annotations

import argparse
import gc
import sys
from collections import Counter

from wavesmith.analysis.checks.report import Report
from wavesmith.checking import Subject
from wavesmith.files import read_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.analysis.checks.findings import Finding

# Nearly all that is made stays in use until a code object is done, so looking for garbage seldom pays.
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files", metavar="FILE", nargs="+", help="source, code object, bundle or library; - is standard input"
    )
    add("--gpu", metavar="G", help="the code's GPU; with another one, list what does not port to it")
    add(
        "--port-to",
        metavar="G",
        help="list what does not port to G, where --gpu is needed for the code's own",
    )
    add("--kernel", metavar="NAME", action="append", default=[], help="a symbol, demangled name or glob")
    add("--index", metavar="N", type=int, help="only this code object of a library")
    add("--strict", action="store_true", help="also ask for the precautions that only LLVM takes")
    add("--ignore", metavar="KIND,...", action="append", default=[], help="kinds to leave out, or `warning`")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--summary", action="store_true", help="show only the first finding of each kind and mnemonic")
    form("--json", action="store_true", help="print one JSON document")
    add("--features", metavar="LIST", action="append", default=[], help="such as +wavefrontsize64")
    add("-I", dest="include", metavar="DIR", action="append", default=[], help="a folder for .include")
    add("--defsym", metavar="NAME=VALUE", type=_definition, action="append", default=[], help="a constant")
    add("--description", metavar="EXTRA.td", help="add these records to the description")


def _definition(text: str) -> tuple[str, int]:
    from wavesmith.cli import asm

    return asm._definition(text)


def run(arguments: argparse.Namespace) -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    ignored = [kind.strip() for kinds in arguments.ignore for kind in kinds.split(",")]
    report = Report(strict=arguments.strict, ignore=ignored)
    show = _as_json if arguments.json else _in_summary if arguments.summary else _in_full
    kinds: Counter[str] = Counter()

    def counted() -> Iterator[Finding]:
        for finding in _findings(report, arguments):
            kinds[finding.kind] += 1
            yield finding

    show(counted(), report)
    if not arguments.json:
        sys.stdout.flush()
        print(_tally(report, kinds), file=sys.stderr)
    return 1 if kinds else 0


def _in_full(findings: Iterator[Finding], _: Report) -> None:
    for finding in findings:
        print(finding)


def _in_summary(findings: Iterator[Finding], _: Report) -> None:
    firsts: dict[tuple[str, str], Finding] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        key = finding.kind, finding.site.instruction.partition(" ")[0]
        firsts.setdefault(key, finding)
        counts[key] += 1
    for key, count in counts.most_common():
        print(firsts[key])
        if count > 1:
            print(f"note: and {count - 1:,} more of this kind" + (f" at `{key[1]}`" if key[1] else ""))


def _as_json(findings: Iterator[Finding], report: Report) -> None:
    import json

    listed = [finding.as_json() for finding in findings]
    document = {"findings": listed, "functions": report.functions, "instructions": report.instructions}
    print(json.dumps(document, indent=2))


def _findings(report: Report, arguments: argparse.Namespace) -> Iterator[Finding]:
    for path in arguments.files:
        name, data = read_input(path)
        subject = Subject(data, name, arguments.gpu, ",".join(arguments.features), arguments.description)
        for image in subject.images(
            arguments.kernel, arguments.include, dict(arguments.defsym), arguments.index
        ):
            yield from report.examine(image, arguments.kernel, arguments.port_to or subject.other_gpu)


def _tally(report: Report, kinds: Counter[str]) -> str:
    found = _counted(kinds.total(), "finding") if kinds else "no findings"
    listed = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
    scope = f"{_counted(report.instructions, 'instruction')} of {_counted(report.functions, 'function')}"
    return f"{found} in {scope}" + (f": {listed}" if listed else "")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
