"""Reads numbers, and steps through the members of constants."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wavesmith.compiler.generic.nodes import Unsupported
from wavesmith.compiler.generic.types import MANTISSA_BITS, S64, float_bits, float_value
from wavesmith.compiler.llvm.tokens import Cursor, IRType

_WORDS = {"true": 1, "false": 0, "null": 0}


def number_bits(token: str, type: IRType) -> int:
    if token in _WORDS and type.kind in ("int", "ptr"):
        return _WORDS[token]
    try:
        if type.kind == "int":
            return int(token) & type.low.mask
        if type.kind in ("float", "bfloat"):
            return _float_bits(token, type)
    except (ValueError, OverflowError):
        pass
    raise Unsupported(f"`{token}` is not a value of this type")


def _float_bits(token: str, type: IRType) -> int:
    """LLVM 22 writes a double's bits or an exact decimal. Later ones write the type's own bits, or round."""
    if token.startswith(("0xH", "0xR", "f0x")):
        return int(token[3:], 16) & type.low.mask
    bits = 32 if type.kind == "bfloat" else type.low.bits
    dropped = bits - type.low.bits
    if "nan" in token:
        double = _nan(token, MANTISSA_BITS[bits] - dropped)
    elif "p" in token:
        double = float_bits(float.fromhex(token), 64)
    else:
        double = int(token, 16) & S64.mask if token.startswith("0x") else float_bits(float(token), 64)
    if double >> 52 & 0x7FF == 0x7FF:
        # Converting a NaN on the host could change its payload.
        mantissa = MANTISSA_BITS[bits]
        pattern = double >> 63 << bits - 1 | double >> 52 - mantissa & (1 << bits - 1) - 1
        return (pattern | (1 << bits - 1) - (1 << mantissa)) >> dropped
    pattern = float_bits(float_value(double, 64), bits)
    return pattern + 0x7FFF + (pattern >> 16 & 1) >> 16 if dropped else pattern


def _nan(token: str, mantissa: int) -> int:
    """`+qnan`, `-nan(0x1F)` or `+snan(0x1F)` as a double, whose mantissa starts with that of the type."""
    found = re.fullmatch(r"([-+])(?:qnan|(s?)nan\((0x\w+)\))", token)
    if not found or (payload := int(found[3] or "0", 16)) >> mantissa - 1:
        raise ValueError
    is_quiet = not found[2]
    return (found[1] == "-") << 63 | 0x7FF << 52 | is_quiet << 51 | payload << 52 - mantissa


def members(cursor: Cursor, type: IRType) -> Iterator[tuple[int, IRType]]:
    """Steps through a written array, struct or vector. The caller reads each member's value."""
    is_packed = type.kind == "struct" and cursor.accept("<")
    opener, closer = {"struct": ("{", "}"), "array": ("[", "]"), "vector": ("<", ">")}[type.kind]
    cursor.expect(opener)
    for offset, member in type.members():
        cursor.type()
        yield offset, member
        cursor.accept(",")
    cursor.expect(closer)
    if is_packed:
        cursor.expect(">")


def step_into(type: IRType, index: int) -> tuple[int, IRType]:
    """The offset and type of one member."""
    if type.kind != "struct":
        return index * type.element.size, type.element
    if not 0 <= index < len(type.fields):
        raise Unsupported(f"the struct has no field {index}")
    return type.offsets[index], type.fields[index]
