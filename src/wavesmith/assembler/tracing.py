"""Which statement each byte came from. This assembles the source again, so the first time is quick."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from wavesmith.assembler.places import Problem, diagnose, line_index
from wavesmith.objects.linking.gathering import gather

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.assembler import Program
    from wavesmith.assembler.places import Place
    from wavesmith.diagnostics import Diagnostic

_HOLE_SIZES = {"branch": 2, "literal32": 4, "literal64": 8}


class SourceMap:
    """Called with a section's name, an offset, a message and its severity, it places the message."""

    def __init__(self, program: Program, is_linked: bool) -> None:
        self._program = program
        self._is_linked = is_linked

    @cached_property
    def _spans(self) -> dict[str, list[tuple[int, int, Place]]]:
        assembly, module = self._program.assemble(trace=True)
        moves = gather(module)[1] if self._is_linked else {}
        spans: dict[str, list[tuple[int, int, Place]]] = {}
        for section, start, end, place, _ in assembly.trace or ():
            output, shift = moves.get(section, (section, 0))
            spans.setdefault(output.name, []).append((start + shift, end + shift, place))
        for listed in spans.values():
            listed.sort(key=lambda span: span[0])
        return spans

    def __call__(self, section: str, offset: int, message: str, severity: str) -> Diagnostic | None:
        spans = self._spans.get(section, [])
        index = bisect_right(spans, offset, key=lambda span: span[0]) - 1
        if index < 0 or offset >= spans[index][1]:
            return None
        return diagnose(spans[index][2], Problem(message), severity)


def show_encodings(program: Program) -> Iterator[str]:
    """Each instruction as `llvm-mc -show-encoding` prints it, with `A` for a byte that waits for a symbol."""
    assembly, _ = program.assemble(trace=True)
    decoder = assembly.platform.gpu.decoder
    waiting = {
        (section, offset + index)
        for section, offset, kind, _, _ in assembly.holes
        for index in range(_HOLE_SIZES[kind] if isinstance(kind, str) else 0)
    }
    for section, start, end, place, is_instruction in assembly.trace or ():
        if is_instruction:
            data = bytes(section.data[start:end])
            shown = [
                "A" if (section, offset) in waiting else f"{byte:#04x}"
                for offset, byte in enumerate(data, start)
            ]
            text = ("A" not in shown and decoder.text(data)) or place[0].lines[line_index(place)].strip()
            text = re.sub(r'^(?:(?:[\w.$]+|"[^"]+")\s*:\s*)+', "", text)  # labels are not shown
            yield f"\t{text:<31} ; encoding: [{','.join(shown)}]\n"
