"""Reading what follows a directive's name: lists, names, strings and files."""

from __future__ import annotations

import os
import re

from wavesmith.assembler.places import Problem
from wavesmith.assembler.source import STRING, is_name
from wavesmith.objects.elf import decode_text, encode_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.assembler.assembly import Assembly

_ESCAPES = {b"b": b"\b", b"f": b"\f", b"n": b"\n", b"r": b"\r", b"t": b"\t", b'"': b'"', b"\\": b"\\"}


def split(text: str) -> list[str]:
    """At the commas that are outside brackets and quotes."""
    if "(" not in text and '"' not in text and "'" not in text:
        return [part.strip() for part in text.split(",")] if text else []
    parts, start, depth = [], 0, 0
    for found in re.finditer(rf"{STRING}|'\\?.'|[(),]", text):
        depth += (found[0] == "(") - (found[0] == ")")
        if found[0] == "," and depth <= 0:
            parts.append(text[start : found.start()].strip())
            start = found.end()
    return [*parts, text[start:].strip()]


def operands(text: str, least: int, most: int, usage: str) -> list[str]:
    """Always `most` of them, with empty texts for those that are left out."""
    parts = split(text)
    if not least <= len(parts) <= most or not all(parts[:least]):
        raise Problem(f"expected {usage}", parts[most] if len(parts) > most else text)
    return parts + [""] * (most - len(parts))


def nothing(text: str) -> None:
    if text:
        raise Problem("this directive takes no operands", text)


def name(text: str) -> str:
    if is_name(text):
        return text
    if len(text) > 2 and re.fullmatch(STRING, text):
        return text[1:-1]
    raise Problem(f"expected a symbol's name, not `{text}`" if text else "expected a symbol's name", text)


def string(text: str) -> bytes:
    if not re.fullmatch(STRING, text):
        is_open = text.startswith('"') and not re.match(STRING, text)
        raise Problem(
            "this string has no closing quote" if is_open else "expected a string in double quotes", text
        )

    def unescape(found: re.Match[bytes]) -> bytes:
        if found[1] or (found[2] and int(found[2], 8) < 256):
            return bytes([int(found[1][-2:], 16) if found[1] else int(found[2], 8)])
        if found[3] not in _ESCAPES:
            raise Problem(f"`{decode_text(found[0])}` is no escape sequence", decode_text(found[0]))
        return _ESCAPES[found[3]]

    return re.sub(rb"\\(?:[xX]([0-9a-fA-F]+)|([0-7]{1,3})|(.))", unescape, encode_text(text[1:-1]))


def text_string(text: str) -> str:
    return decode_text(string(text))


def find_file(assembly: Assembly, text: str) -> str:
    """As llvm-mc does, look in the working folder and then the include folders; last, beside the source."""
    wanted = text_string(text)
    folders = ["", *map(str, assembly.options.include), os.path.dirname(assembly.frame.source.name)]
    for folder in folders:
        if "\0" not in wanted and os.path.isfile(path := os.path.join(folder, wanted)):
            assembly.memory.paths.add(path)
            return path
    searched = ", ".join(dict.fromkeys(folder or "." for folder in folders))
    raise Problem(f"there is no file `{wanted}` in {searched}; add its folder with -I", text)


def read_file(path: str, largest: int, start: int = 0, count: int | None = None) -> bytes:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if start > size:
                raise Problem(f"{path} has only {size:,} bytes")
            count = size - start if count is None else min(count, size - start)
            if count > largest:
                raise Problem(f"{path} is larger than the limit of {largest >> 20:,} MiB")
            file.seek(start)
            return file.read(count)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}") from None
