"""`wavesmith check`. Findings go to standard output as they are found, and the tally to standard error."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from functools import partial

from wavesmith.analysis.checks.report import Checker
from wavesmith.checking import Subject
from wavesmith.cli import output, sources
from wavesmith.collector import paused
from wavesmith.cores import spread
from wavesmith.diagnostics import WavesmithError, counted
from wavesmith.files import read_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from wavesmith.analysis.checks.report import Part

    # A finding as it passes between processes: its kind, its mnemonic, and its text or its entry in JSON.
    Shown = tuple[str, str, Any]

# In bytes of code: so much is checked between two outputs, and so much is worth another process.
_ROUND, _SHARE = 1 << 22, 1 << 15


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="source, object, bundle or library; - is standard input")
    add("--gpu", metavar="G", help="the code's GPU; with another one, list what does not port to it")
    add("--port-to", metavar="G", help="list what does not port to G, where --gpu names the code's own")
    add("--kernel", metavar="NAME", action="append", default=[], help="a symbol, demangled name or glob")
    add("--index", metavar="N", type=int, help="only this code object of a library")
    add("--strict", action="store_true", help="also ask for the precautions that only LLVM takes")
    add("--ignore", metavar="KIND,...", action="append", default=[], help="kinds to leave out, or `warning`")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--summary", action="store_true", help="show only the first finding of each kind and mnemonic")
    form("--json", action="store_true", help="print one JSON document")
    add("--features", metavar="LIST", action="append", default=[], help="such as +wavefrontsize64")
    sources.configure(parser)
    add("--description", metavar="EXTRA.td", help="add these records to the description")
    output.add_jobs_option(parser)


def run(arguments: argparse.Namespace) -> int:
    session = _Session(arguments)
    if arguments.json:
        import json

        findings = [entry for _, _, entry in session.findings()]
        counts = {"functions": session.functions, "instructions": session.instructions}
        print(json.dumps({"findings": findings, **counts}, indent=2))
    else:
        texts = (
            _summary(session.findings()) if arguments.summary else (each[2] for each in session.findings())
        )
        for text in texts:
            print(text)
        sys.stdout.flush()
        print(session.tally(), file=sys.stderr)
    return 1 if session.kinds else 0


class _Session:
    """The inputs of one command, and the counts of what has been checked so far."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments
        self._cores = output.cores_for(arguments)
        self.kinds: Counter[str] = Counter()
        self.functions = self.instructions = 0

    def findings(self) -> Iterator[Shown]:
        for parts, size in self._rounds():
            with paused():
                tasks = [partial(self._shown, part) for part in parts]
                results = spread(tasks, min(self._cores, 1 + size // _SHARE))
            for findings, functions, instructions in results:
                self.kinds.update(kind for kind, _, _ in findings)
                self.functions += functions
                self.instructions += instructions
                yield from findings

    def _rounds(self) -> Iterator[tuple[list[Part], int]]:
        """The parts of a few code objects at a time, and the size of their code."""
        parts: list[Part] = []
        size = 0
        try:
            for more, code_size in self._parts():
                parts += more
                size += code_size
                if size >= _ROUND:
                    yield parts, size
                    parts, size = [], 0
        except (WavesmithError, OSError):
            yield parts, size  # what came before a bad input is still reported
            raise
        yield parts, size

    def _parts(self) -> Iterator[tuple[list[Part], int]]:
        arguments = self._arguments
        ignored = [kind.strip() for kinds in arguments.ignore for kind in kinds.split(",")]
        checker, symbols = Checker(arguments.kernel, arguments.strict, ignored), dict(arguments.defsym)
        for name, data in map(read_input, arguments.files):
            subject = Subject(data, name, arguments.gpu, ",".join(arguments.features), arguments.description)
            for image in subject.images(arguments.kernel, arguments.include, symbols, arguments.index):
                size = sum(len(section.data) for section in image.sections if section.is_code)
                yield list(checker.parts(image, arguments.port_to or subject.other_gpu)), size

    def _shown(self, part: Part) -> tuple[list[Shown], int, int]:
        report, as_json = part(), self._arguments.json
        findings = [
            (each.kind, each.site.instruction.partition(" ")[0], each.as_json() if as_json else str(each))
            for each in report
        ]
        return findings, report.functions, report.instructions

    def tally(self) -> str:
        found = counted(self.kinds.total(), "finding") if self.kinds else "no findings"
        listed = ", ".join(f"{count:,} {kind}" for kind, count in self.kinds.most_common())
        scope = f"{counted(self.instructions, 'instruction')} of {counted(self.functions, 'function')}"
        return f"{found} in {scope}" + (f": {listed}" if listed else "")


def _summary(findings: Iterator[Shown]) -> Iterator[str]:
    firsts: dict[tuple[str, str], str] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for kind, mnemonic, text in findings:
        firsts.setdefault((kind, mnemonic), text)
        counts[kind, mnemonic] += 1
    for (kind, mnemonic), count in counts.most_common():
        yield firsts[kind, mnemonic]
        if count > 1:
            yield f"note: and {count - 1:,} more of this kind" + (f" at `{mnemonic}`" if mnemonic else "")
