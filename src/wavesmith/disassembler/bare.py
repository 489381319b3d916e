"""Instructions with no file format around them: as bytes, or written out in hexadecimal."""

from __future__ import annotations

import re

from wavesmith.diagnostics import ObjectError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.objects.elf import Bytes

_OTHER_FORMATS = {
    b"!<arch>\n": "a static archive; unpack it with `ar x`",
    b"BC\xc0\xde": "LLVM bitcode; compile it first",
    b"\x1f\x8b\x08": "compressed with gzip; unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
    b"\xfd7zXZ\0": "compressed with xz; unpack it first",
    b"PK\x03\x04": "a zip file or wheel; unpack it first",
    b"MZ\x90\0": "a Windows binary, which cannot be read",
    b"MZx\0": "a Windows binary, which cannot be read",
}
_CONTROL = r"[\0-\x08\x0b\x0e-\x1f\x7f]"


def from_hexadecimal(text: str) -> bytes | None:
    """A listing shows dwords as numbers; anything else is bytes in the order of memory."""
    words = re.sub(r"#.*|[][,]", " ", text).split()
    if not all(map(re.compile(r"(?ai)(?:0x)?(?:[0-9a-f]{2})+|0x[0-9a-f]").fullmatch, words)):
        return None
    digits = (word.lower().removeprefix("0x").zfill(2) for word in words)
    return b"".join(bytes.fromhex(each)[:: -1 if len(each) == 8 else 1] for each in digits)


def bare_code(data: memoryview, name: str) -> Bytes:
    """Refuses what is plainly something else, which would be listed as instructions that nobody wrote."""
    cure = "--raw takes its bytes as instructions all the same"
    for magic, kind in _OTHER_FORMATS.items():
        if data[: len(magic)] == magic:
            raise ObjectError(f"{name} is {kind} ({cure})")
    is_wide = bytes(data[:2]) == b"\xff\xfe"
    try:
        text = str(data, "utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        return data
    if re.search(_CONTROL, text):
        return data
    if code := from_hexadecimal(text):
        return code
    if is_wide and not text.isascii():  # an instruction may start like a byte-order mark
        return data
    raise ObjectError(f"{name} is text, but not bytes in hexadecimal such as `01 05 02 7e` ({cure})")
