"""Numbers as sources: which are inline constants, and what the others put in the literal.

The same text means different bits for different types: `1.5` is a half for one operand and a double's
upper dword for another.
"""

from __future__ import annotations

import re
import struct

from wavesmith.encoding.syntaxes.base import Refusal, expression, is_plain_integer, span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.expressions import Deferred, Scope
    from wavesmith.isa import Tables

LITERAL_CODE = 255
LITERAL64_CODE = 254
_DWORD = 0xFFFFFFFF
_INTEGER_CODES = {number: 128 + number if number >= 0 else 192 - number for number in range(-16, 65)}

_FLOAT = re.compile(
    r"([-+]?)\s*((?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+|0[xX][\w.]+[pP][-+]?\d+)"
)

# For each `Constants` of the description: the bits that an integer may have, the format of a float, and
# the format in which an integer is recognised as an inline float.
_TYPES = {
    "b32": (32, "f32", "f32"),
    "i16": (16, "f32", "f32"),
    "f16": (16, "f16", "f16"),
    "bf16": (16, "bf16", "bf16"),
    "f16_as_i16": (16, "f16", "f32"),
    "f16_as_b32": (32, "f16", "f32"),
    "v2i16": (32, "f32", "f32"),
    "v2f16": (32, "f16", "f16"),
    "v2f16_splat": (32, "f16", "splat"),
    "v2f16_literal": (32, "f16", "f16"),
    "v2bf16": (32, "bf16", "bf16"),
    "v2b32": (32, "f32", "f32"),
    "i64": (64, "f64", "f64"),
    "f64": (64, "f64", "f64"),
}
# Width, the smallest normal number, and the `struct` format.
_FORMATS = {"f16": (16, 2.0**-14, "<e"), "bf16": (16, 2.0**-126, ""), "f32": (32, 2.0**-126, "<f")}


def read_number(text: str, scope: Scope | None) -> int | float | Deferred:
    if is_plain_integer(text):
        return int(text, 0)
    found = _FLOAT.match(text)
    if not found:
        return expression(text, scope)
    if found.end() != len(text):
        raise Refusal(f"`{text}` is not a number: expressions hold integers only")
    try:
        return float.fromhex(found[1] + found[2]) if "x" in found[2].lower() else float(found[1] + found[2])
    except (ValueError, OverflowError):
        raise Refusal(f"`{text}` is not a floating-point number") from None


def float_bits(number: float, name: str) -> int:
    """Rounds to nearest, and refuses what overflows or loses bits by underflow."""
    if name == "f64":
        return int.from_bytes(struct.pack("<d", number), "little")
    _, least_normal, code = _FORMATS[name]
    try:
        packed = struct.pack(code, number) if code else _pack_bfloat16(number)
    except OverflowError:
        raise Refusal(f"{number} is too large for an {name} operand") from None
    rounded = struct.unpack(code or "<f", packed if code else b"\0\0" + packed)[0]
    if rounded != number and abs(rounded) < least_normal:
        raise Refusal(f"{number} is too small for an {name} operand")
    return int.from_bytes(packed, "little")


def _pack_bfloat16(number: float) -> bytes:
    import math

    step = max(math.frexp(number)[1], -125) - 8
    rounded = math.ldexp(round(math.ldexp(number, -step)), step) if math.isfinite(number) else number
    return struct.pack("<f", math.copysign(rounded, number))[2:]


class Constants:
    """How one type of operand reads and prints numbers."""

    def __init__(self, name: str, tables: Tables, has_literal64: bool = False) -> None:
        self.name = name
        self.width, self._format, self._inline_format = _TYPES[name]
        self.has_literal64 = has_literal64 and self.width == 64
        # The hardware steps over a 64-bit literal even where the operand is narrower.
        self.literal_codes = (LITERAL_CODE, LITERAL64_CODE) if has_literal64 else (LITERAL_CODE,)
        self._mask = (1 << self.width) - 1
        self.texts = {code: str(number) for number, code in _INTEGER_CODES.items()}
        # A 16-bit integer is read from a 32-bit constant.
        self._inline_mask = _DWORD if self._inline_format == "f32" else self._mask
        self._codes = {number & self._inline_mask: code for number, code in _INTEGER_CODES.items()}
        self._float_codes: dict[float, int] = {}
        for row in tables.rows("InlineFloat"):
            text = self.texts[row["Code"]] = row["DoubleText" if self.width == 64 else "Text"]
            bits = self._inline_bits(float(text))
            self._codes[bits] = row["Code"]
            if self._inline_format == "splat":
                self.texts[row["Code"]] = hex(bits)
            else:
                self._float_codes[float(text)] = row["Code"]
        self.bits_of = {code: bits for bits, code in self._codes.items()}
        if name == "v2f16_literal":
            self._codes.clear()

    def _inline_bits(self, number: float) -> int:
        # The hardware cuts 1/(2*pi) short for bf16, where a written number is rounded.
        if self._inline_format == "bf16":
            return float_bits(number, "f32") >> 16
        if self._inline_format == "splat":
            return float_bits(number, "f16") * 0x10001
        return float_bits(number, self._inline_format)

    def bits(self, number: int | float, text: str) -> int:
        """The bits of the whole operand."""
        if isinstance(number, float):
            exact = self._float_codes.get(number)
            if self.name == "i16":
                float_bits(number, "f16")  # read as a 32-bit constant, but only in a half's range
            return self.bits_of[exact] if exact else float_bits(number, self._format)
        if self.width < 64 and not -(1 << self.width - 1) <= number <= self._mask:
            cause = ": expressions hold integers only" if re.search(r"\b\d+\.\d", text) else ""
            raise Refusal(f"`{text}` does not fit this {self.width}-bit operand{cause}")
        return number & self._inline_mask

    def inline_code(self, number: int | float, bits: int) -> int | None:
        if self.name == "f64" and isinstance(number, int) and bits not in self._codes and _fits_dword(number):
            return self._codes.get((number & _DWORD) << 32)
        return self._codes.get(bits)

    def literal(self, number: int | float, bits: int, text: str, forced: str = "") -> tuple[int, int]:
        """The source code that announces the literal, and the literal. `forced` is `lit` or `lit64`."""
        if forced == "lit64" and not self.has_literal64:
            raise Refusal("`lit64` needs a 64-bit operand, on a GPU with 64-bit literals")
        if self.width < 64:
            return LITERAL_CODE, bits
        if isinstance(number, float) and self.name == "i64":
            raise Refusal(f"`{text}` is no inline constant, and a 64-bit integer takes no other floats")
        if forced == "lit64":
            return LITERAL64_CODE, bits
        # A double's literal is its upper dword; an integer that fits a dword is taken to be that dword.
        is_whole = isinstance(number, float) or not _fits_dword(number)
        if self.has_literal64:
            if forced:
                return LITERAL64_CODE, (bits >> 32 if isinstance(number, float) else bits & _DWORD)
            needs_64 = bits >> 31 if self.name == "i64" else is_whole and bits & _DWORD
            if needs_64:
                return LITERAL64_CODE, bits
        elif isinstance(number, int) and is_whole:
            raise Refusal(f"`{text}` does not fit the 32-bit literal, which is {span(-(1 << 31), _DWORD)}")
        return LITERAL_CODE, bits >> 32 if is_whole else bits & _DWORD

    def whole_literal(self, number: int | float, bits: int, text: str, forced: str) -> tuple[int, int]:
        """Like `literal`, for an instruction whose literal always has the operand's width."""
        code, literal = self.literal(number, bits, text, "" if forced == "lit" else forced)
        if self.width < 64:
            # A negative number fills the dword as in LLVM, though a 16-bit instruction reads only half.
            return code, number & _DWORD if isinstance(number, int) else literal
        return LITERAL64_CODE, literal << 32 if code == LITERAL_CODE else literal

    def show_literal(self, literal: int) -> str:
        if self.name == "f64":
            is_inline = literal << 32 in self._codes or literal in self._codes
        else:
            is_inline = literal & self._inline_mask in self._codes
        if is_inline:
            return f"lit({literal:#x})"
        return hex(literal & 0xFFFF if self.width == 16 else literal)

    def show_whole_literal(self, literal: int) -> str:
        is_upper_dword = literal >> 32 and not literal & _DWORD and literal not in self._codes
        return hex(literal >> 32) if is_upper_dword else self.show_literal64(literal)

    def show_literal64(self, literal: int) -> str:
        is_shorter = self.width < 64 or literal >> 32 == 0 or literal in self._codes
        if self.name == "f64":
            is_shorter = is_shorter or literal & _DWORD == 0 or _fits_dword(literal - (1 << 64))
        return f"lit64({literal:#x})" if is_shorter else hex(literal)


def _fits_dword(number: int) -> bool:
    return -(1 << 31) <= number <= _DWORD
