"""Makes a long source short, on every core.

Its stretches and its metadata are read at the same time. One directive then takes the place of each run of
instructions, and of the metadata, and the ordinary pass reads what is left. Line numbers are lost, so a
source that has anything to report is read again as it was written.
"""

from __future__ import annotations

import re
from functools import partial
from itertools import pairwise

from wavesmith.assembler.condensing.stretches import OutOfOrder, Run, StretchReader
from wavesmith.assembler.directives.metadata import METADATA_END, METADATA_START, add_note, read_note
from wavesmith.assembler.places import Fatal
from wavesmith.assembler.platform import Platform
from wavesmith.assembler.source import Source
from wavesmith.cores import spread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from wavesmith.assembler.assembly import Assembly, Directive
    from wavesmith.assembler.directives.metadata import Note
    from wavesmith.assembler.options import Options
    from wavesmith.assembler.symbols import Name

    # What it comes to, and the temporary labels that its lines name.
    Stretch = tuple[list[str | Run | Note], list[str]]

SHORTEST_SOURCE = 1 << 18
# The lines of a stretch stay in the processor's cache, and those of the next reuse their memory.
STRETCH = 1 << 17
# With more in one stretch, they are too short to pay for the directives that stand in for them.
_MOST_RUNS = 400
_STAND_IN = ".wavesmith_condensed"
# With any of these, what a line of plain text means depends on more than the GPU.
_CONTEXT = r"(?i)\.(?:macro|irp|rep|include|wavesmith_(?:wave_size|condensed)|amdgcn\.next_free)"
_USUAL_CONTEXT = r"\.(?:macro|include)\s"
_TEMPORARY_LABEL = r"\.L[\w.$?]*"


class Condensed:
    """Making one raises `OutOfOrder` if the source is too short, or of a kind that must be read in order.

    The short `source` needs the `directives` too.
    """

    def __init__(self, source: Source, options: Options, cores: int) -> None:
        text = source.text
        if len(text) < SHORTEST_SOURCE or re.search(_USUAL_CONTEXT, text[:STRETCH]):
            raise OutOfOrder
        try:
            self._gpu = Platform(options, text).gpu
        except Fatal:
            raise OutOfOrder from None
        stretches = spread(list(_tasks(StretchReader(self._gpu), text)), cores)
        items = [item for some, _ in stretches for item in some]
        labels = [item.labels for item in items if isinstance(item, Run)]
        if len(set().union(*labels)) < sum(map(len, labels)):
            raise OutOfOrder
        self._named = set().union(*(names for _, names in stretches))
        self._start_of_run = 0
        self._actions: list[Callable[[Assembly], None]] = []
        self.source = Source("\n".join(self._lines(items)), source.name)
        self.directives: dict[str, Directive] = {_STAND_IN: self._act}

    def _lines(self, items: list[str | Run | Note]) -> Iterator[str]:
        for item in items:
            if isinstance(item, str):
                yield item
            elif isinstance(item, Run):
                start = 0
                for offset, size, line, _ in item.branches:
                    yield self._stand_in(partial(self._write, item, start, offset))
                    yield line
                    start = offset + size
                yield self._stand_in(partial(self._write, item, start, len(item.data)))
            else:
                yield self._stand_in(partial(_add_note, item))

    def _stand_in(self, action: Callable[[Assembly], None]) -> str:
        self._actions.append(action)
        return f"{_STAND_IN} {len(self._actions) - 1}"

    def _act(self, assembly: Assembly, number: str) -> None:
        self._actions[int(number)](assembly)

    def _write(self, run: Run, start: int, end: int, assembly: Assembly) -> None:
        data = assembly.sections.data
        if assembly.platform.gpu is not self._gpu:
            raise OutOfOrder  # the first target in the text was not the one that counts
        if not start:
            self._start_of_run = len(data)
            self._define_labels(run, assembly)
        elif len(data) != self._start_of_run + start:
            raise OutOfOrder  # the line before only looked like a branch
        data += run.data[start:end]

    def _define_labels(self, run: Run, assembly: Assembly) -> None:
        """Those that are temporary are left out, unless a line names them."""
        symbols, labels = assembly.symbols, run.labels
        reached = []
        for text in [*run.mentioned, *sorted(self._named.intersection(labels))]:
            if text in labels:
                name = symbols.define_label(text)
                name.offset += labels[text]
                if text in run.reached:
                    reached.append(name)
            elif text not in symbols:
                symbols.name(text)
        if reached:
            assembly.postponed.append((partial(_require_unbound, reached), assembly.frame.place()))


def _add_note(note: Note, assembly: Assembly) -> None:
    add_note(assembly, note, assembly.frame.place())


def _require_unbound(labels: list[Name]) -> None:
    """A branch to a label that has a binding is left to the linker."""
    if any(label.binding for label in labels):
        raise OutOfOrder


def _tasks(reader: StretchReader, text: str) -> Iterator[Callable[[], Stretch]]:
    def stretches(start: int, end: int) -> Iterator[Callable[[], Stretch]]:
        cuts = [start]
        while cuts[-1] < end:
            cuts.append(text.find("\n", cuts[-1] + STRETCH, end) + 1 or end)
        return (partial(_read_stretch, reader, text, *span) for span in pairwise(cuts))

    start, end = _metadata_span(text)
    yield from stretches(0, start)
    if start < end:
        yield partial(_read_metadata, text, start, end)
    yield from stretches(end, len(text))


def _metadata_span(text: str) -> tuple[int, int]:
    """Of the lines of the last block. It is empty if there is none."""
    last = text.rfind(METADATA_END)
    first = text.rfind(METADATA_START, 0, max(last, 0))
    if first < 0:
        return len(text), len(text)
    return text.rfind("\n", 0, first) + 1, text.find("\n", last) + 1 or len(text)


def _lines_of(text: str) -> list[str]:
    if "*" in text and "/*" in text:
        raise OutOfOrder  # the comment may run on past these lines
    return Source(text.removesuffix("\n"), "").lines


def _read_metadata(text: str, start: int, end: int) -> Stretch:
    from wavesmith.objects.metadata.yaml_reader import MetadataError

    lines = _lines_of(text[start:end])
    if (lines[0].strip(), lines[-1].strip()) != (METADATA_START, METADATA_END):
        raise OutOfOrder
    try:
        return [read_note(lines[1:-1])], []
    except MetadataError:
        raise OutOfOrder from None


def _read_stretch(reader: StretchReader, text: str, start: int, end: int) -> Stretch:
    items = reader.read(_lines_of(text[start:end]))
    if sum(isinstance(item, Run) for item in items) > _MOST_RUNS:
        raise OutOfOrder
    lines = {item for item in items if isinstance(item, str)}
    lines.update(branch[2] for item in items if isinstance(item, Run) for branch in item.branches)
    left = "\n".join(lines)
    if re.search(_CONTEXT, left):
        raise OutOfOrder
    return list(items), re.findall(_TEMPORARY_LABEL, left)
