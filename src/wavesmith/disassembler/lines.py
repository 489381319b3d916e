"""Code as llvm-objdump's instruction lines, each with its address and dwords.

All of a line but its address is made once for each distinct instruction, and found again by its first two
dwords. Branches, runs of zeros and longer instructions are kept out of that table, and take the slow way.
"""

from __future__ import annotations

import re
from functools import cache
from struct import Struct

from wavesmith.encoding.decoder import LONGEST_INSTRUCTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.encoding import Target

    # The text before the address and after it, and the size in dwords.
    Line = tuple[str, str, int]
    # From the address that a branch goes to, to its label and to the note that ends the line.
    Namer = Callable[[int], tuple[str, str]]

_PAGE = 0x1000
_TEXT_WIDTH = 59
_SHORTEST_SKIPPED = 8
_MOST_REMEMBERED = 150_000
_LONGEST_SEARCH = 1024
_from_bytes = int.from_bytes
_swap_two = Struct(">II").pack


@cache
def _low_digits(misalignment: int) -> list[str]:
    return [f"{offset:03X}" for offset in range(misalignment, _PAGE, 4)]


class Lister:
    def __init__(self, gpu: Target) -> None:
        self._read = gpu.decoder.read
        self._quick: dict[int, Line | dict[int, Line]] = {}
        self._branches: dict[int, Line] = {}
        self._long: dict[bytes, Line] = {}
        self._remembered = 0

    def lines(self, code: bytes, address: int, name_target: Namer) -> str:
        if self._remembered > _MOST_REMEMBERED:
            self._remembered = 0
            self._quick.clear()
            self._long.clear()
        count, first = len(code) // 4, address % _PAGE // 4
        dwords = [*memoryview(code)[: 4 * count].cast("I").tolist(), -1]
        lows = (_low_digits(address % 4) * ((first + count) * 4 // _PAGE + 1))[first:]
        lines: list[str] = []
        quick, branches, at = self._quick.get, self._branches, 0
        while at < count:
            page, offset = divmod(address + 4 * at, _PAGE)
            high, stop = f"{page:09X}", min(count, at + (_PAGE + 3 - offset) // 4)
            while at < stop:
                line = quick(dwords[at])
                if type(line) is dict:
                    line = line.get(dwords[at + 1])
                if line is None:
                    word = dwords[at]
                    if not word and (zeros := _zeros_at(code, 4 * at)) >= _SHORTEST_SKIPPED:
                        lines.append("\t\t...\n")
                        at += zeros // 4
                        continue
                    line = branches.get(word) or self._new_line(code, 4 * at, word, dwords[at + 1])
                    if word in branches:
                        target = address + 4 * (at + 1 + (word + 0x8000 & 0xFFFF) - 0x8000)
                        line = _with_target(line, *name_target(target))
                head, tail, size = line
                lines.append(f"{head}{high}{lows[at]}{tail}")
                at += size
        if rest := code[4 * count :]:
            text = f".byte {', '.join(f'{byte:#04x}' for byte in rest)}"
            lines.append(f"\t{text:<{_TEXT_WIDTH}}// {address + 4 * count:012X}: {rest.hex(' ').upper()}\n")
        return "".join(lines)

    def _new_line(self, code: bytes, offset: int, first: int, second: int) -> Line:
        if self._long and (line := self._long.get(code[offset : offset + 12])):
            return line
        window = code[offset : offset + LONGEST_INSTRUCTION]
        found = self._read(_from_bytes(window, "little"))
        if found is None or found[1] > len(window):
            return f"\t{f'.long {first:#010x}':<{_TEXT_WIDTH}}// ", f": {first:08X}\n", 1
        text, size, reader = found
        head = f"\t{text.ljust(_TEXT_WIDTH)}// "
        if size == 8:
            line = head, f": {_swap_two(first, second).hex(' ', 4).upper()}\n", 2
        else:
            shown = (
                window[3::-1].hex()
                if size == 4
                else " ".join(window[size - 1 :: -1].hex(" ", 4).split()[::-1])
            )
            line = head, f": {shown.upper()}\n", size // 4
        self._remembered += 1
        if reader.is_branch:
            self._branches[first] = line
        elif reader.is_prefix or not first:
            pass  # what follows it decides how it is listed
        elif size == 4:
            self._quick.setdefault(first, line)
        elif size == 8:
            self._quick.setdefault(first, {})[second] = line  # type: ignore[index]
        else:
            self._long[window[:size]] = line
        return line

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


def _with_target(line: Line, label: str, note: str) -> Line:
    head, tail, size = line
    if label:
        text = f"{head[1:-3].rstrip().rpartition(' ')[0]} {label}"
        return f"\t{text:<{_TEXT_WIDTH}}// ", tail, size
    return head, f"{tail[:-1]}{note}\n", size


def data_lines(data: bytes, address: int) -> str:
    """Bytes that a symbol marks as data, in hexadecimal and as text."""
    lines = []
    for offset in range(0, len(data), 8):
        row = data[offset : offset + 8]
        shown = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
        lines.append(f"{address + offset:8x}: {row.hex(' '):<32}{shown}\n")
    return "".join(lines)
