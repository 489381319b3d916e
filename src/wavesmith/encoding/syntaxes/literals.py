"""Marks that stand for the literal in an operand's text.

The literal lies outside the operand's own bits, so the text that is remembered for those bits has a mark
in its place. The mark says how to print the literal, and how long it is.
"""

from __future__ import annotations

from wavesmith.encoding.syntaxes.base import Undecodable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MARK = "\0"

_marks: dict[tuple[Callable[[int], str], int], str] = {}
_printers: dict[str, tuple[Callable[[int], str], int, int]] = {}


def literal_mark(show: Callable[[int], str], size: int) -> str:
    if (show, size) not in _marks:
        name = chr(len(_marks) + 1)
        _marks[show, size] = MARK + name
        _printers[name] = show, size, (1 << 8 * size) - 1
    return _marks[show, size]


def with_literal(text: str, following: int) -> tuple[str, int]:
    """The text with its marks filled from the bits `following` the instruction, and the literal's size."""
    filled, *marked = text.split(MARK)
    agreed = 0
    for rest in marked:
        show, size, mask = _printers[rest[0]]
        if agreed and agreed != size:
            raise Undecodable("its operands disagree on the size of the literal")
        agreed = size
        filled += show(following & mask) + rest[1:]
    return filled, agreed
