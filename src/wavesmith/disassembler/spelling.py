"""Statements that assemble to exactly the bytes of one instruction.

A text is used only once the encoder has given the same bytes for it. Otherwise the statement is the
instruction's dwords, with its text as a comment.
"""

from __future__ import annotations

from functools import cache

from wavesmith.diagnostics import AssemblyError
from wavesmith.encoding import Unresolved
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.expressions import Deferred, Scope
from wavesmith.objects.resources import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding import Target

RAW = "\t.long "
# A literal that no other operand's text can be mistaken for, in its two sizes.
_MARKERS = {4: 0x7A5B3C1D, 8: 0x7A5B3C1D_1E2D3C4B}
_STAND_IN = "unknown"


class _Unknowns(Scope):
    def __missing__(self, name: str) -> Deferred:
        return Deferred()


class Speller(dict[bytes, str]):
    """From an instruction's bytes to its line. `notable` has those that depend on where they stand."""

    def __init__(self, gpu: Target) -> None:
        self.gpu = gpu
        self.notable: set[bytes] = set()
        self._faulty_branch = limits(gpu).get("faulty_branch_offset")
        self._templates: dict[bytes, str | None] = {}

    def tidy(self) -> None:
        """Keeps memory bounded. Only for between one run of code and the next."""
        if len(self) > 2 * MOST_REMEMBERED:
            self.clear()
            self.notable.clear()

    def __missing__(self, piece: bytes) -> str:
        found = self.gpu.decoder.read(int.from_bytes(piece, "little"))
        if found is None or found[1] != len(piece):
            line = _raw(piece, "no instruction" if len(piece) == 4 else "")
        else:
            text, _, reader = found
            line = f"\t{text}\n" if self._encode(text) == piece else _raw(piece, text)
            flags = reader.form.row.flags
            if reader.is_branch or "readsPC" in flags or ("isBranch" in flags and len(piece) > 4):
                self.notable.add(piece)
        self[piece] = line
        return line

    def _encode(self, text: str, scope: Scope | None = None) -> bytes | Unresolved | None:
        try:
            return self.gpu.encoder.encode(text, scope)
        except AssemblyError:
            return None

    def branch(self, piece: bytes, label: str) -> str:
        line = self[piece]
        # The assembler would put a no-op after a branch with the faulty offset.
        if not line.startswith(RAW) and int.from_bytes(piece[:2], "little") != self._faulty_branch:
            return f"{line.rpartition(' ')[0]} {label}\n"
        text = str(self.gpu.decode(piece)).rpartition(" ")[0]
        return f"\t.short ({label}-.-4)/4, {int.from_bytes(piece[2:], 'little'):#06x} ; {text} {label}\n"

    def with_literal(self, piece: bytes, size: int, expression: str) -> str:
        """The instruction, with an expression for the literal that is its last `size` bytes."""
        marked = piece[:-size] + _MARKERS[size].to_bytes(size, "little")
        if marked not in self._templates:
            self._templates[marked] = self._template(marked, size)
        if template := self._templates[marked]:
            return f"\t{template.replace(_STAND_IN, expression)}\n"
        directive = ".long" if size == 4 else ".quad"
        return f"{_raw(piece[:-size], self.gpu.decoder.text(piece) or '')}\t{directive} {expression}\n"

    def _template(self, marked: bytes, size: int) -> str | None:
        text = (self.gpu.decoder.text(marked) or "").replace(f"{_MARKERS[size]:#x}", _STAND_IN)
        result = self._encode(text, _Unknowns()) if _STAND_IN in text else None
        return (
            text if isinstance(result, Unresolved) and result.data == marked[:-size] + bytes(size) else None
        )


def _raw(piece: bytes, comment: str) -> str:
    if len(piece) % 4:
        return f"\t.byte {', '.join(f'{byte:#04x}' for byte in piece)}\n"
    dwords = ", ".join(f"{dword:#010x}" for dword in memoryview(piece).cast("I"))
    return f"{RAW}{dwords} ; {comment}\n"


@cache
def speller_for(gpu: Target) -> Speller:
    return Speller(gpu)
