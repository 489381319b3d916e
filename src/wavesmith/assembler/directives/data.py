"""Directives that write numbers, strings and the contents of files."""

from __future__ import annotations

import re
import struct
from functools import partial

from wavesmith.assembler.directives import operands
from wavesmith.assembler.places import Problem
from wavesmith.assembler.sections import LARGEST_CONTENTS
from wavesmith.assembler.source import STRING
from wavesmith.objects import elf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.assembler.assembly import Assembly, Directive

_SIZES = {
    1: (".byte", ".1byte", ".dc.b"),
    2: (".short", ".2byte", ".value", ".hword", ".dc", ".dc.w"),
    4: (".long", ".int", ".4byte", ".dc.l"),
    8: (".quad", ".8byte", ".dc.a"),
}
_RESERVED_SIZES = {".b": 1, "": 2, ".w": 2, ".l": 4, ".s": 4, ".d": 8}
_UNSIGNED_FORMATS = {1: "B", 2: "H", 4: "I", 8: "Q"}


def _fitting(value: int, size: int, text: str) -> bytes:
    if not -(1 << 8 * size - 1) <= value < 1 << 8 * size:
        raise Problem(f"{value} does not fit in {8 * size} bits", text)
    return (value & (1 << 8 * size) - 1).to_bytes(size, "little")


def plain_integers(size: int, text: str) -> bytes | None:
    """Tables are long, and nearly always plain numbers that Python reads as the assembler does."""
    if text.strip("0123456789abcdefABCDEFx, "):
        return None
    try:
        numbers = [int(part, 0) for part in text.split(",")]
        return struct.pack(f"<{len(numbers)}{_UNSIGNED_FORMATS[size]}", *numbers)
    except (ValueError, struct.error):
        return None


def _values(assembly: Assembly, text: str) -> list[str]:
    """In an expansion each counts as a line, since it costs as much."""
    values = operands.split(text)
    if values[1:] and assembly.frame.lines is not assembly.frame.source.lines:
        assembly.budget.spend(lines=len(values) - 1)
    return values


def _integers(size: int, assembly: Assembly, text: str) -> bytes | None:
    if assembly.sections.current.type != elf.SHT_NOBITS and (data := plain_integers(size, text)):
        return data
    for part in _values(assembly, text):
        value = assembly.value(part)
        if not isinstance(value, int):
            assembly.leave_hole(0, size, value)
        assembly.sections.data += _fitting(value if isinstance(value, int) else 0, size, part)
    return None


def _octa(assembly: Assembly, text: str) -> None:
    for part in _values(assembly, text):
        is_wide = re.fullmatch(r"0[xX][0-9a-fA-F]+|[1-9][0-9]{0,40}", part)
        assembly.sections.data += _fitting(int(part, 0) if is_wide else assembly.number(part), 16, part)


def _floats(code: str, assembly: Assembly, text: str) -> bytes:
    return b"".join(_float(code, part) for part in _values(assembly, text))


def _float(code: str, text: str) -> bytes:
    from fractions import Fraction

    try:
        is_hexadecimal = "0x" in text.lower()
        value = float.fromhex(text) if is_hexadecimal else float(text.replace("_", "?"))
    except (ValueError, OverflowError):
        raise Problem(f"expected a floating-point number, not `{text}`", text) from None
    size = struct.calcsize(code)
    if value != value:
        return ((1 << 8 * size - 1 + text.startswith("-")) - 1).to_bytes(size, "little")
    if size == 4 and not is_hexadecimal and 1e-50 < abs(value) < 1e39 and len(text) < 1000:
        # Rounding to double first may land on a tie. An odd last bit keeps the side that the text was on.
        (bits,) = struct.unpack("<Q", struct.pack("<d", value))
        error = abs(Fraction(text)) - abs(Fraction(value))
        if error and not bits & 1:
            (value,) = struct.unpack("<d", struct.pack("<Q", bits + (1 if error > 0 else -1)))
    try:
        return struct.pack(f"<{code}", value)
    except OverflowError:
        return struct.pack(f"<{code}", value * float("inf"))


def _strings(terminator: bytes, assembly: Assembly, text: str) -> bytes:
    pieces = []
    for part in _values(assembly, text):
        # Strings that only blanks separate are joined.
        adjacent = re.findall(STRING, part) if re.fullmatch(rf"(?:{STRING}\s*)+", part) else [part]
        pieces += [operands.string(each) + terminator for each in adjacent]
    return b"".join(pieces)


def _leb128(is_signed: bool, assembly: Assembly, text: str) -> None:
    for part in _values(assembly, text):
        value = assembly.guess(assembly.value(part))
        value = value if is_signed else value & (1 << 64) - 1
        while not (-64 <= value < 64 if is_signed else value < 128):
            assembly.sections.data.append(value & 127 | 128)
            value >>= 7
        assembly.sections.data.append(value & 127)


def _count(assembly: Assembly, text: str) -> int:
    count = assembly.guess(assembly.value(text))
    if count < 0:
        raise Problem(f"a count cannot be negative, and this is {count}", text)
    return count


def _fill(assembly: Assembly, text: str) -> None:
    count, size_text, value_text = operands.operands(text, 1, 3, "a count, and perhaps a size and a value")
    size = assembly.number(size_text) if size_text else 1
    if not 0 <= size <= 8:
        raise Problem(f"the size is 0 to 8 bytes, not {size}", size_text)
    value = assembly.number(value_text) if value_text else 0
    if size > 4 and value >> 32:
        raise Problem("only 32 bits of this value would be written; use `.rept` and `.quad`", value_text)
    pattern = (value & 0xFFFFFFFF).to_bytes(8, "little")[:size]
    assembly.sections.fill(pattern, _count(assembly, count))


def _space(assembly: Assembly, text: str) -> None:
    count, value = operands.operands(text, 1, 2, "a size, and perhaps a byte to fill it with")
    assembly.sections.fill(
        _fitting(assembly.number(value) if value else 0, 1, value), _count(assembly, count)
    )


def _reserve(size: int, assembly: Assembly, text: str) -> None:
    assembly.sections.fill(bytes(size), _count(assembly, text))


def _block(size: int, assembly: Assembly, text: str) -> None:
    count, value = operands.operands(text, 2, 2, "a count and a value")
    assembly.sections.fill(_fitting(assembly.number(value), size, value), _count(assembly, count))


def _include_binary(assembly: Assembly, text: str) -> None:
    file, skip, count = operands.operands(text, 1, 3, "a file, and perhaps an offset and a size")
    start, size = assembly.number(skip) if skip else 0, assembly.number(count) if count else None
    if start < 0 or (size or 0) < 0:
        raise Problem("an offset or size cannot be negative", skip if start < 0 else count)
    assembly.sections.fill(
        operands.read_file(operands.find_file(assembly, file), LARGEST_CONTENTS, start, size), 1
    )


DIRECTIVES: dict[str, Directive] = {
    **{name: partial(_integers, size) for size, names in _SIZES.items() for name in names},
    ".octa": _octa,
    **dict.fromkeys((".float", ".single", ".dc.s"), partial(_floats, "f")),
    **dict.fromkeys((".double", ".dc.d"), partial(_floats, "d")),
    ".ascii": partial(_strings, b""),
    **dict.fromkeys((".asciz", ".string"), partial(_strings, b"\0")),
    ".uleb128": partial(_leb128, False),
    ".sleb128": partial(_leb128, True),
    ".fill": _fill,
    **dict.fromkeys((".space", ".skip", ".zero"), _space),
    **{f".ds{suffix}": partial(_reserve, size) for suffix, size in _RESERVED_SIZES.items()},
    **{f".dcb{suffix}": partial(_block, _RESERVED_SIZES[suffix]) for suffix in ("", ".b", ".w", ".l")},
    ".incbin": _include_binary,
}
