"""The results of operations on constants. None leaves the operation to the GPU."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from wavesmith.compiler.generic.nodes import Node
from wavesmith.compiler.generic.types import (
    EQUAL,
    GREATER,
    LESS,
    MANTISSA_BITS,
    SIGNED,
    UNORDERED,
    Type,
    float_bits,
    float_value,
)

Folder = Callable[..., Any]


def _unsigned(function: Callable[..., int]) -> Folder:
    return lambda type, *args: function(*[arg.value for arg in args])


def _signed(function: Callable[..., int]) -> Folder:
    return lambda type, *args: function(*[arg.type.signed(arg.value) for arg in args])


def _unless_by_zero(folder: Folder) -> Folder:
    return lambda type, a, b: folder(type, a, b) if b.value else None


def _truncating_quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _relation(a: float, b: float) -> int:
    return EQUAL if a == b else GREATER if a > b else LESS if a < b else UNORDERED


def _integer_compare(type: Type, condition: Node, a: Node, b: Node) -> int:
    read = a.type.signed if condition.value & SIGNED else int
    return int(condition.value & _relation(read(a.value), read(b.value)) != 0)


def _ordinary_float(pattern: int, bits: int) -> float | None:
    """Denormals depend on the kernel's mode, and the bits of a NaN on the hardware."""
    number = float_value(pattern, bits)
    is_denormal = 0 < pattern & (1 << bits - 1) - 1 < 1 << MANTISSA_BITS[bits]
    return None if is_denormal or math.isnan(number) else number


def _floating(function: Callable[..., float]) -> Folder:
    """Rounding a double's result again gives the correctly rounded half or float."""

    def fold(type: Type, *args: Node) -> int | None:
        numbers = [_ordinary_float(arg.value, arg.type.bits) for arg in args]
        if None in numbers:
            return None
        pattern = float_bits(function(*numbers), type.bits)
        return None if _ordinary_float(pattern, type.bits) is None else pattern

    return fold


def _float_compare(type: Type, condition: Node, a: Node, b: Node) -> int | None:
    first, second = _ordinary_float(a.value, a.type.bits), _ordinary_float(b.value, b.type.bits)
    return None if first is None or second is None else int(condition.value & _relation(first, second) != 0)


def _from_integer(number: int, type: Type) -> int | None:
    return float_bits(number, type.bits) if abs(number) < 1 << 53 else None


FOLDERS: dict[str, Any] = {
    "G_ADD": _unsigned(operator.add),
    "G_PTR_ADD": _unsigned(operator.add),
    "G_SUB": _unsigned(operator.sub),
    "G_MUL": _unsigned(operator.mul),
    "G_UMUL_WIDE": _unsigned(operator.mul),
    "G_SMUL_WIDE": _signed(operator.mul),
    "G_UMULH": lambda type, a, b: a.value * b.value >> type.bits,
    "G_SMULH": lambda type, a, b: type.signed(a.value) * type.signed(b.value) >> type.bits,
    "G_UDIV": _unless_by_zero(_unsigned(operator.floordiv)),
    "G_UREM": _unless_by_zero(_unsigned(operator.mod)),
    "G_SDIV": _unless_by_zero(_signed(_truncating_quotient)),
    "G_SREM": _unless_by_zero(_signed(lambda a, b: a - b * _truncating_quotient(a, b))),
    "G_AND": _unsigned(operator.and_),
    "G_OR": _unsigned(operator.or_),
    "G_XOR": _unsigned(operator.xor),
    "G_SHL": lambda type, a, b: a.value << b.value % type.bits,
    "G_LSHR": lambda type, a, b: a.value >> b.value % type.bits,
    "G_ASHR": lambda type, a, b: type.signed(a.value) >> b.value % type.bits,
    "G_UMIN": _unsigned(min),
    "G_UMAX": _unsigned(max),
    "G_SMIN": _signed(min),
    "G_SMAX": _signed(max),
    "G_ABS": _signed(abs),
    "G_CTPOP": _unsigned(int.bit_count),
    "G_TRUNC": _unsigned(int),
    "G_ZEXT": _unsigned(int),
    "G_ANYEXT": _signed(int),
    "G_SEXT": _signed(int),
    "G_SEXT_INREG": lambda type, a, b: (a.value & (1 << b.value) - 1 ^ 1 << b.value - 1) - (1 << b.value - 1),
    "G_EXTRACT": lambda type, a, index: a.value >> 32 * index.value,
    "G_MERGE_VALUES": lambda type, *words: (
        sum(word.value << 32 * index for index, word in enumerate(words)) if type.bits == 64 else None
    ),
    "G_PACK": lambda type, low, high: low.value | high.value << 16,
    "G_ICMP": _integer_compare,
    "G_FCMP": _float_compare,
    "G_FNEG": lambda type, a: a.value ^ 1 << type.bits - 1,
    "G_FABS": lambda type, a: a.value & type.mask >> 1,
    "G_FADD": _floating(operator.add),
    "G_FSUB": _floating(operator.sub),
    "G_FMUL": _floating(operator.mul),
    "G_FPEXT": _floating(float),
    "G_FPTRUNC": _floating(float),
    "G_UITOFP": lambda type, a: _from_integer(a.value, type),
    "G_SITOFP": lambda type, a: _from_integer(a.type.signed(a.value), type),
}
