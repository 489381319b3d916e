"""The functions that a `WidthMethod` may name: how many registers an operand has, given the others."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.encoding.syntaxes.base import Values
    from wavesmith.isa import Entry

# fp8, bf8, fp6, bf6, fp4. The numbers after them name no format, and LLVM gives them the full width.
_BITS_OF_FORMAT = (8, 8, 6, 6, 4, 8, 8, 8)


def _with_status(operand: Entry, others: Values) -> int:
    return int(operand["Dwords"]) + others.get("tfe", 0)


def _by_channels(operand: Entry, others: Values) -> int:
    channels = 4 if operand["Gathers"] else max(1, others["dmask"].bit_count())
    if others.get("d16") and operand["PacksHalves"]:
        channels = (channels + 1) // 2
    return channels + others.get("tfe", 0)


def _by_number_format(operand: Entry, others: Values) -> int:
    number = others[operand["Context"][0]]
    return int(operand["Dwords"]) * _BITS_OF_FORMAT[number] // 8


WIDTH_METHODS: dict[str, Callable[[Entry, Values], int]] = {
    "with_status": _with_status,
    "by_channels": _by_channels,
    "by_number_format": _by_number_format,
}
