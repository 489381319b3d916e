"""Reads the instructions whose unused fields are not as LLVM fills them. AMD's own assembler makes such."""

from __future__ import annotations

from contextlib import suppress

from wavesmith.diagnostics import DecodeError
from wavesmith.isa.tables import GROUP_SHIFT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding import Target
    from wavesmith.encoding.instruction import Instruction

# With more bits astray than this, the bytes are more likely data, or a shorter form and what follows it.
_MOST_STRAY_BITS, _MOST_WITH_SHORTER_FORM = 12, 4


def decode_leniently(gpu: Target, window: bytes) -> Instruction | None:
    """The longest instruction that has this opcode and fits but for a few constant bits, put right."""
    word, first = int.from_bytes(window, "little"), int.from_bytes(window[:4], "little")
    opcode_mask, numbers = gpu.tables.group(first >> GROUP_SHIFT)
    forms = [
        gpu.forms.form(number)
        for number in numbers.get(first & opcode_mask, ())
        if gpu.forms.exists(number) and not gpu.forms.row(number).half
    ]
    fits = [(form.plan.size, (word ^ form.bits) & form.mask) for form in forms]
    for size, stray in sorted(fits, key=lambda fit: (-fit[0], fit[1].bit_count())):
        shortest = min(fits)[0]
        most = _MOST_STRAY_BITS if size == shortest else _MOST_WITH_SHORTER_FORM
        # Where there is a form of 4 bytes, the first dword tells it from those with DPP or SDWA.
        is_other_form = shortest == 4 and stray & 0xFFFFFFFF
        if size <= len(window) and stray.bit_count() <= most and not is_other_form:
            with suppress(DecodeError):
                return gpu.decode((word ^ stray).to_bytes(len(window), "little"))
    return None
