"""Integer arithmetic for packages that share nothing else."""

from __future__ import annotations


def signed(value: int, width: int) -> int:
    """Its low bits, as a two's complement number."""
    value &= (1 << width) - 1
    return value - (value >> width - 1 << width)


def align_up(value: int, alignment: int) -> int:
    return value + -value % alignment


def wrapped(number: int) -> int:
    """`signed` for 64 bits, which is the width of both TableGen's integers and the assembler's."""
    return ((number + (1 << 63)) & ((1 << 64) - 1)) - (1 << 63)
