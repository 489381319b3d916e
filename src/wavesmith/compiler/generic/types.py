"""Low-level types, which give a size and a shape. Whether the bits are a float is up to the opcode.

A scalar that is narrower than its registers lies in their low bits, and the other bits are arbitrary.
"""

from __future__ import annotations

import functools
import struct


class Type:
    """Made only by `scalar` and `vector`, so types compare by identity. `count` is 0 for a scalar."""

    __slots__ = ("bits", "count", "element", "mask", "name", "words")

    def __init__(self, name: str, bits: int, count: int = 0, element: Type | None = None) -> None:
        self.name = name
        self.bits = bits
        self.count = count
        self.element = element or self
        self.mask = (1 << bits) - 1
        self.words = (bits + 31) // 32

    def __repr__(self) -> str:
        return self.name

    def with_element(self, element: Type) -> Type:
        return vector(self.count, element) if self.count else element

    def signed(self, value: int) -> int:
        return value - (value >> self.bits - 1 << self.bits)


@functools.cache
def scalar(bits: int) -> Type:
    return Type(f"s{bits}", bits)


@functools.cache
def vector(count: int, element: Type) -> Type:
    return Type(f"<{count} x {element}>", count * element.bits, count, element)


S1, S8, S16, S32, S64 = map(scalar, (1, 8, 16, 32, 64))
V2S16, V2S32 = vector(2, S16), vector(2, S32)
VOID = Type("void", 0)
# The type of a comparison's first operand, a constant made of the bits below.
CONDITION = Type("condition", 5)

EQUAL, GREATER, LESS, UNORDERED, INTEGER = 1, 2, 4, 8, 16
SIGNED = UNORDERED
_ORDERED = ("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord")
_UNORDERED = ("uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true")
FLOAT_CONDITIONS = {name: code for code, name in enumerate(_ORDERED + _UNORDERED)}
INTEGER_CONDITIONS = {"eq": 17, "ugt": 18, "uge": 19, "ult": 20, "ule": 21, "ne": 22}
INTEGER_CONDITIONS |= {"sgt": 26, "sge": 27, "slt": 28, "sle": 29}
EQ, UGT, UGE, ULT, ULE, NE, SGT, SGE, SLT, SLE = INTEGER_CONDITIONS.values()
OEQ, OGT, OGE, OLT, OLE, ONE, ORD, UNO = range(1, 9)


def inverse(condition: int) -> int:
    return condition ^ (7 if condition & INTEGER else 15)


def swapped(condition: int) -> int:
    """What holds for (b, a) when `condition` holds for (a, b)."""
    return condition & ~(GREATER | LESS) | (condition & GREATER) << 1 | (condition & LESS) >> 1


def type_named(name: str) -> Type:
    if name.startswith("<"):
        count, element = name[1:-1].split(" x ")
        return vector(int(count), type_named(element))
    return {"void": VOID, "condition": CONDITION}.get(name) or scalar(int(name[1:]))


_FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}
MANTISSA_BITS = {16: 10, 32: 23, 64: 52}


def float_bits(number: float, bits: int) -> int:
    """Rounds to nearest, and overflows to infinity."""
    try:
        return int.from_bytes(struct.pack(_FLOAT_FORMATS[bits], float(number)), "little")
    except OverflowError:
        return float_bits(number * float("inf"), bits)


def float_value(pattern: int, bits: int) -> float:
    number: float = struct.unpack(_FLOAT_FORMATS[bits], pattern.to_bytes(bits // 8, "little"))[0]
    return number
