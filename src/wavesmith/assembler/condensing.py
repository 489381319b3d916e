"""Shares the reading of a very long source between cores.

Each core takes a stretch of the text, and puts a one-line token in the place of each run of instructions
that have no symbols. The ordinary pass then reads what is left. Line numbers are lost, so a source that has
anything to report is read again as it was written.
"""

from __future__ import annotations

import re
from functools import partial

from wavesmith.assembler.platform import Platform
from wavesmith.assembler.source import Fatal, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from wavesmith.assembler.options import Options
    from wavesmith.encoding import Target

    # Calls some functions at the same time, and gives their results.
    Spreader = Callable[[Sequence[Callable[[], Any]]], list[Any]]

SHORTEST_STRETCH = 1 << 20
# With any of these, what a line of plain text means depends on more than the GPU.
_CONTEXT = r"(?i)\.(?:macro|irp|rep|include|wavesmith_wave_size|amdgcn\.next_free)"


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
    condensed = Source(text, source.name)
    condensed.lines = [line for lines, _ in stretches for line in lines]
    for _, runs in stretches:
        condensed.runs |= runs
    return condensed


def _stretch(gpu: Target, text: str, start: int, end: int) -> tuple[list[str], dict[str, bytes]] | None:
    """The lines that are left, and the bytes for each token among them."""
    encoder = gpu.encoder
    look_up = encoder.look_up
    known: dict[str, bytes] = {}
    # Whether each mnemonic is worth trying. Its first use tells.
    is_plain: dict[str, bool] = {}
    left: list[str] = []
    runs: dict[str, bytes] = {}
    run, get = bytearray(), known.get
    lines = Source(text[start:end].removesuffix("\n"), "").lines
    lines.append("")  # ends the last run
    for line in lines:
        piece = get(line)
        if piece is None:
            mnemonic, _, rest = line.strip().partition(" ")
            if mnemonic[:1].isalpha() and is_plain.get(mnemonic, True) and "@" not in rest:
                piece = look_up(mnemonic, rest)
                if piece is None:
                    piece = encoder.attempt(line)
                    is_plain.setdefault(mnemonic, piece is not None)
            if piece is None:
                if run:
                    left.append(token := f"\0{start}:{len(runs)}")
                    runs[token] = bytes(run)
                    run.clear()
                left.append(line)
                continue
            known[line] = piece
        run += piece
    return None if re.search(_CONTEXT, "\n".join(left)) else (left[:-1], runs)
