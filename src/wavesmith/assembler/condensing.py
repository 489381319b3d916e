"""Shares the reading of a very long source between cores.

Each core takes a stretch of the text, and puts a one-line token in the place of each run of instructions
that have no symbols. A run takes in its `.L` labels and the branches between them; a label comes back as a
line only if something else names it. The ordinary pass then reads what is left. Line numbers are lost, so a
source that has anything to report is read again as it was written.
"""

from __future__ import annotations

import re
from functools import partial

from wavesmith.assembler.platform import Platform
from wavesmith.assembler.source import Fatal, Source
from wavesmith.objects.linking.linker import branch_field
from wavesmith.objects.resources import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    from wavesmith.assembler.options import Options
    from wavesmith.encoding import Target

    # Calls some functions at the same time, and gives their results.
    Spreader = Callable[[Sequence[Callable[[], Any]]], list[Any]]
    # A line that stands for some of a run's bytes: their offset and size, and the line.
    Cut = tuple[int, int, str]
    # The bytes, the offset of each label, and the branches that lead elsewhere.
    Run = tuple[bytes, dict[str, int], list[Cut]]

SHORTEST_STRETCH = 1 << 20
# With any of these, what a line of plain text means depends on more than the GPU.
_CONTEXT = r"(?i)\.(?:macro|irp|rep|include|wavesmith_wave_size|amdgcn\.next_free)"
# A branch to a label that has a binding is left to the linker.
_BOUND_LABEL = r"(?i:\.(?:glob|weak|local|l?comm|amdhsa_kernel)).*\.L"
_LABEL = r"\.L\w+"


def condense(source: Source, options: Options, cores: int, spread: Spreader) -> Source | None:
    """None if the source is too short, or of a kind that must be read in order."""
    text = source.text
    count = min(cores, len(text) // SHORTEST_STRETCH)
    if count < 2 or ("/" in text and "/*" in text):
        return None
    try:
        gpu = Platform(options, text).gpu
    except Fatal:
        return None
    cuts = [0, *(text.find("\n", len(text) * index // count) + 1 for index in range(1, count)), len(text)]
    if cuts != sorted(set(cuts)):
        return None
    stretches = spread([partial(_stretch, gpu, text, *cuts[index : index + 2]) for index in range(count)])
    if not all(stretches):
        return None
    items: list[str | Run] = [item for some, _ in stretches for item in some]
    labels = [item[1] for item in items if not isinstance(item, str)]
    if len(set().union(*labels)) < sum(map(len, labels)):
        return None
    named = set().union(*(names for _, names in stretches))
    condensed = Source(text, source.name)
    condensed.lines = lines = []
    for item in items:
        if isinstance(item, str):
            lines.append(item)
        else:
            lines += _lines_of(item, named, condensed.runs)
    return condensed


def _lines_of(run: Run, named: set[str], tokens: dict[str, bytes]) -> Iterator[str]:
    data, labels, branches = run
    cuts = branches + [(labels[label], 0, f"{label}:") for label in labels.keys() & named]
    position = 0
    for offset, size, line in [*sorted(cuts), (len(data), 0, "")]:
        if offset > position:
            tokens[token := f"\0{len(tokens)}"] = data[position:offset]
            yield token
        if line:
            yield line
        position = offset + size


class _Branches(dict[str, "bytes | None"]):
    """By mnemonic, the bytes of a branch before its distance is put in; None for other instructions."""

    def __init__(self, gpu: Target) -> None:
        self._gpu = gpu

    def __missing__(self, mnemonic: str) -> bytes | None:
        data = self._gpu.encoder.attempt(f"{mnemonic} 0")
        self[mnemonic] = data if data and self._gpu.decoder.is_branch(data) else None
        return self[mnemonic]


def _stretch(gpu: Target, text: str, start: int, end: int) -> tuple[list[str | Run], list[str]] | None:
    """Its runs and its other lines in order, and the labels that are named in what is not settled."""
    encoder, branch_of = gpu.encoder, _Branches(gpu)
    look_up, is_label = encoder.look_up, re.compile(_LABEL, re.ASCII).fullmatch
    # Where some branches need padding, no distance is known yet.
    takes_labels = limits(gpu).get("faulty_branch_offset") is None
    known: dict[str, bytes] = {}
    # Whether each mnemonic is worth trying. Its first use tells.
    is_plain: dict[str, bool] = {}
    items: list[str | Run] = []
    unsettled: list[str] = []
    labels: dict[str, int] = {}
    branches: list[tuple[int, int, str, str]] = []
    run, get = bytearray(), known.get
    lines = Source(text[start:end].removesuffix("\n"), "").lines
    lines.append(".")  # ends the last run
    for line in lines:
        piece = get(line)
        if piece is None:
            statement = line.strip()
            mnemonic, _, rest = statement.partition(" ")
            if run and takes_labels:
                if not statement:
                    continue
                if statement[-1] == ":" and is_label(label := statement[:-1]):
                    if label in labels:
                        return None
                    labels[label] = len(run)
                    continue
                if rest[:1] == "." and is_label(rest) and (piece := branch_of[mnemonic]):
                    branches.append((len(run), len(piece), line, rest))
                    run += piece
                    continue
            if mnemonic[:1].isalpha() and is_plain.get(mnemonic, True) and "@" not in rest:
                piece = look_up(mnemonic, rest)
                if piece is None:
                    piece = encoder.attempt(line)
                    is_plain.setdefault(mnemonic, piece is not None)
            if piece is None:
                if run:
                    left = _settle(run, labels, branches)
                    items.append((bytes(run), labels, left))
                    unsettled += [each[2] for each in left]
                    run, labels, branches = bytearray(), {}, []
                items.append(line)
                unsettled.append(line)
                continue
            known[line] = piece
        run += piece
    rest = "\n".join(unsettled)
    if re.search(_CONTEXT, rest) or re.search(_BOUND_LABEL, rest):
        return None
    return items[:-1], re.findall(_LABEL, rest, re.ASCII)


def _settle(run: bytearray, labels: dict[str, int], branches: list[tuple[int, int, str, str]]) -> list[Cut]:
    """Fill in the branches that reach a label of the run, and give the others."""
    left = []
    for offset, size, line, label in branches:
        try:
            run[offset : offset + 2] = branch_field(labels[label] - offset).to_bytes(2, "little", signed=True)
        except (KeyError, ValueError):
            left.append((offset, size, line))
    return left
