"""Code as llvm-objdump's instruction lines, each with its address and dwords.

Each distinct instruction has a line with a `%` field for its address, which is found again by its first two
dwords. One formatting then fills in all addresses. There is an argument for each dword, so a longer
instruction's line has fields that print nothing. Branches, runs of zeros and instructions of more than two
dwords are kept out of the table, and take the slow way.
"""

from __future__ import annotations

import re
from array import array
from functools import cache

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
_FEWEST_SKIPPED = 2
_MOST_REMEMBERED = 400_000
_LONGEST_SEARCH = 1024
_UNUSED = "%.0b"
_ENDINGS = {size: "\n" + _UNUSED * (size // 4 - 1) for size in range(4, 2 * LONGEST_INSTRUCTION, 4)}
_END = -1
# In place of a line: these two dwords start an instruction of three.
_LONGER = b""
_from_bytes = int.from_bytes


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
        dwords = array("I", code[: 4 * count])
        unread: Any = iter([*dwords, _END])
        left, seek = unread.__length_hint__, unread.__setstate__
        dwords.byteswap()
        digits = dwords.tobytes().hex(" ", 4).upper()
        arguments = _addresses(address, count)
        lines: list[bytes] = []
        look_up, branches = self._quick.get, self._branches
        for first in unread:
            known: Any = look_up(first)
            if type(known) is bytes:
                lines.append(known)
                continue
            if known is None:
                if first == _END:
                    break
                at = count - left()
                if first in branches:
                    text, distance = branches[first]
                    label, note = name_target(address + 4 * at + distance)
                    if label:
                        text = (text.rstrip().rpartition(b" ")[0] + b" " + label).ljust(TEXT_WIDTH)
                    # Names may hold a `%`, so the whole line is the argument.
                    arguments[at] = b"\t%b// %b: %08X%b\n" % (text, arguments[at], first, note)
                    lines.append(b"%b")
                    continue
            elif line := known.get(next(unread)):
                lines.append(line)
                continue
            else:
                at = count - left() - 1
                if line is _LONGER and (line := self._long.get(code[4 * at : 4 * at + 12])):
                    lines.append(line)
                    next(unread)
                    continue
            seek(self._add_line(lines, code, digits, at, first))
        return b"".join(lines) % tuple(arguments) + _ragged_end(code[4 * count :], address + 4 * count)

    def _add_line(self, lines: list[bytes], code: bytes, digits: str, at: int, first: int) -> int:
        """For what is not in the tables, at dword `at`. Gives the dword to go on from."""
        if not first and (zeros := _zeros_at(code, 4 * at) // 4) >= _FEWEST_SKIPPED:
            lines.append(f"\t\t...\n{_UNUSED * zeros}".encode())
            return at + zeros
        window = code[4 * at : 4 * at + LONGEST_INSTRUCTION]
        word = _from_bytes(window, "little")
        found = self._read(word)
        if found is None or found[1] > len(window):
            lines.append(f"\t{f'.long {first:#010x}':<{TEXT_WIDTH}}// %b: {first:08X}\n".encode())
            return at + 1
        text, size, reader = found
        text, end = text.ljust(TEXT_WIDTH), at + size // 4
        if reader.is_branch and size == 4:
            distance = 4 + 4 * _from_bytes(window[:2], "little", signed=True)
            self._branches[first] = text.encode(), distance
            return at
        line = f"\t{text}// %b: {digits[9 * at : 9 * end - 1]}{_ENDINGS[size]}".encode()
        lines.append(line)
        # What follows a prefix or a zero decides how it is listed.
        if first and not reader.is_prefix:
            self._remembered += 1
            if size == 4:
                self._quick.setdefault(first, line)
            elif size <= 12 and type(by_second := self._quick.setdefault(first, {})) is dict:
                by_second[word >> 32 & 0xFFFFFFFF] = line if size == 8 else _LONGER
                if size == 12:
                    self._long[window[:size]] = line
        return end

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
