"""Code as llvm-objdump's instruction lines, each with its address and dwords.

Each distinct instruction has a line with a `%` field for its address, which is found again by its first two
dwords. One formatting then fills in all addresses. There is an argument for each dword, so a longer
instruction's line has fields that print nothing. Branches, runs of zeros and instructions of more than two
dwords are kept out of the table, and take the slow way.
"""

from __future__ import annotations

import re
from functools import cache
from struct import Struct

from wavesmith.encoding.decoder import LONGEST_INSTRUCTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from wavesmith.encoding import Target

    # From the address that a branch goes to, to its label and to the note that ends the line.
    Namer = Callable[[int], tuple[bytes, bytes]]

_PAGE = 0x1000
TEXT_WIDTH = 59
_SHORTEST_SKIPPED = 8
_MOST_REMEMBERED = 400_000
_LONGEST_SEARCH = 1024
_UNUSED = "%.0b"
_END = -1
_from_bytes = int.from_bytes
_pack_two = Struct(">II").pack


@cache
def _low_digits(misalignment: int) -> list[bytes]:
    return [b"%03X" % offset for offset in range(misalignment, _PAGE, 4)]


def _addresses(start: int, count: int) -> list[bytes]:
    """Of that many dwords. Splitting one text is three times as fast as formatting each."""
    lows = _low_digits(start % 4)
    addresses: list[bytes] = []
    while len(addresses) < count:
        page, offset = divmod(start + 4 * len(addresses), _PAGE)
        high = b" %09X" % page
        addresses += (high + high.join(lows[offset // 4 : offset // 4 + count - len(addresses)])).split()
    return addresses


class Lister:
    def __init__(self, gpu: Target) -> None:
        self._read = gpu.decoder.read
        # By the first dword: a line, or lines by the second dword.
        self._quick: dict[int, Any] = {}
        # The text, and the distance from the branch to its target.
        self._branches: dict[int, tuple[bytes, int]] = {}
        self._long: dict[bytes, bytes] = {}
        self._remembered = 0

    def lines(self, code: bytes, address: int, name_target: Namer) -> bytes:
        if self._remembered > _MOST_REMEMBERED:
            self._remembered = 0
            self._quick.clear()
            self._long.clear()
        count = len(code) // 4
        arguments = _addresses(address, count)
        unread: Any = iter([*memoryview(code)[: 4 * count].cast("I").tolist(), _END])
        left, seek = unread.__length_hint__, unread.__setstate__
        lines: list[bytes] = []
        table, branches = self._quick, self._branches
        quick = table.get
        for first in unread:
            line: Any = quick(first)
            if type(line) is bytes:
                lines.append(line)
                continue
            if line is not None and (line := line.get(next(unread))):
                lines.append(line)
                continue
            if first == _END:
                break
            at = count - left() - (first in table)
            if first not in branches:
                line, size = self._new_line(code, 4 * at, first)
                seek(at + size)
            if first in branches:
                text, distance = branches[first]
                label, note = name_target(address + 4 * at + distance)
                if label:
                    text = (text.rstrip().rpartition(b" ")[0] + b" " + label).ljust(TEXT_WIDTH)
                line, arguments[at] = b"%b", b"\t%b// %b: %08X%b\n" % (text, arguments[at], first, note)
            lines.append(line)
        return b"".join(lines) % tuple(arguments) + _ragged_end(code[4 * count :], address + 4 * count)

    def _new_line(self, code: bytes, offset: int, first: int) -> tuple[bytes, int]:
        """The line for what is not in the table, and how many dwords it is for."""
        if not first and (zeros := _zeros_at(code, offset)) >= _SHORTEST_SKIPPED:
            return f"\t\t...\n{_UNUSED * (zeros // 4)}".encode(), zeros // 4
        if self._long and (line := self._long.get(code[offset : offset + 12])):
            return line, 3
        window = code[offset : offset + LONGEST_INSTRUCTION]
        word = _from_bytes(window, "little")
        found = self._read(word)
        if found is None or found[1] > len(window):
            return f"\t{f'.long {first:#010x}':<{TEXT_WIDTH}}// %b: {first:08X}\n".encode(), 1
        text, size, reader = found
        text = text.ljust(TEXT_WIDTH)
        self._remembered += 1
        # What follows a prefix or a zero decides how it is listed.
        is_final = first and not reader.is_prefix
        if size == 8:
            second = word >> 32 & 0xFFFFFFFF
            line = f"\t{text}// %b: {_pack_two(first, second).hex(' ', 4).upper()}\n%.0b".encode()
            if is_final and type(by_second := self._quick.setdefault(first, {})) is dict:
                by_second[second] = line
            return line, 2
        if size == 4:
            line = f"\t{text}// %b: {window[3::-1].hex().upper()}\n".encode()
            if reader.is_branch:
                self._branches[first] = text.encode(), 4 + 4 * _from_bytes(window[:2], "little", signed=True)
            elif is_final:
                self._quick.setdefault(first, line)
            return line, 1
        shown = " ".join(window[size - 1 :: -1].hex(" ", 4).upper().split()[::-1])
        line = f"\t{text}// %b: {shown}\n{_UNUSED * (size // 4 - 1)}".encode()
        if is_final and size == 12:
            self._long[window[:size]] = line
        return line, size // 4

    def boundary(self, code: memoryview, offset: int) -> int | None:
        """Where an instruction is sure to start, soon after `offset`, without reading what comes before.

        One of the next few dwords starts an instruction. Where the readings from all of them meet, so does
        the true one.
        """
        starts = set(range(offset, offset + LONGEST_INSTRUCTION, 4))
        while (start := min(starts)) < min(offset + _LONGEST_SEARCH, len(code) - LONGEST_INSTRUCTION):
            if len(starts) == 1 and any(code[start : start + 4]):
                return start
            found = self._read(_from_bytes(code[start : start + LONGEST_INSTRUCTION], "little"))
            starts.remove(start)
            starts.add(start + (found[1] if found else 4))
        return None


@cache
def lister_for(gpu: Target) -> Lister:
    return Lister(gpu)


def _zeros_at(code: bytes, offset: int) -> int:
    found = re.compile(rb"[^\0]").search(code, offset)
    return (found.start() if found else len(code)) - offset


def _ragged_end(rest: bytes, address: int) -> bytes:
    if not rest:
        return b""
    text = f".byte {', '.join(f'{byte:#04x}' for byte in rest)}"
    return f"\t{text:<{TEXT_WIDTH}}// {address:012X}: {rest.hex(' ').upper()}\n".encode()


def data_lines(data: bytes, address: int) -> bytes:
    """Bytes that a symbol marks as data, in hexadecimal and as text."""
    lines = []
    for offset in range(0, len(data), 8):
        row = data[offset : offset + 8]
        shown = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
        lines.append(f"{address + offset:8x}: {row.hex(' '):<32}{shown}\n")
    return "".join(lines).encode()
