"""Statements that assemble to exactly the bytes of one instruction.

A text is used only once the encoder has given the same bytes for it. Otherwise the statement is the
instruction's dwords, with its text as a comment.
"""

from __future__ import annotations

import re
from functools import cache

from wavesmith.diagnostics import AssemblyError, DecodeError
from wavesmith.disassembler.source.data import byte_line
from wavesmith.encoding import Unresolved
from wavesmith.encoding.decoder import LONGEST_INSTRUCTION
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.expressions import Deferred, Scope
from wavesmith.isa.tables import GROUP_SHIFT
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

    def split(self, code: bytes) -> list[bytes]:
        """An instruction that is not known stays in one piece, lest its rest be taken for a branch."""
        if len(self) > 2 * MOST_REMEMBERED:
            self.clear()
            self.notable.clear()
        decoder = self.gpu.decoder
        pieces = decoder.split(code)
        if all(map(decoder.exactly, set(pieces))):
            return pieces
        pieces, position = [], 0
        while position < len(code):
            window = code[position : position + LONGEST_INSTRUCTION]
            found = decoder.read(int.from_bytes(window, "little"))
            top_bits = int.from_bytes(window[:4], "little") >> GROUP_SHIFT
            size = found[1] if found else _least_size(self.gpu, top_bits)
            pieces.append(window[: size if size <= len(window) else 4])
            position += len(pieces[-1])
        return pieces

    def _why_unknown(self, piece: bytes) -> str:
        try:
            self.gpu.decode(piece)
        except DecodeError as error:
            return re.sub(r"^(?:0x\w+|[0-9a-f ]+) (?:is |starts )", "", error.message)
        return "no instruction"

    def __missing__(self, piece: bytes) -> str:
        found = self.gpu.decoder.exactly(piece)
        if found is None:
            line = _raw(piece, self._why_unknown(piece))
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


@cache
def _least_size(gpu: Target, top_bits: int) -> int:
    """Of the instructions that start with these bits."""
    by_opcode = gpu.tables.group(top_bits)[1]
    return min(
        (gpu.forms.row(number).size for numbers in by_opcode.values() for number in numbers), default=4
    )


def _raw(piece: bytes, comment: str) -> str:
    if len(piece) % 4:
        return byte_line(piece)
    dwords = ", ".join(f"{dword:#010x}" for dword in memoryview(piece).cast("I"))
    return f"{RAW}{dwords} ; {comment}\n"


@cache
def speller_for(gpu: Target) -> Speller:
    return Speller(gpu)
