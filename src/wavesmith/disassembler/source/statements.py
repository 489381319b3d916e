"""A run of statements, and the marks, such as labels, that go between them."""

from __future__ import annotations

from bisect import bisect_right

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# Stands for a mark's own address. No name can hold it.
HERE = "\0"


class Mark:
    """`inside` takes the place of `text` within a statement. `rank` orders the marks at one offset."""

    __slots__ = ("inside", "offset", "rank", "text")

    def __init__(self, offset: int, rank: int, text: str, inside: str) -> None:
        self.offset = offset
        self.rank = rank
        self.text = text
        self.inside = inside


class Statements:
    """Each line gives the bytes from its own entry in `offsets` to the next."""

    def __init__(self, offsets: list[int], lines: list[str]) -> None:
        self.offsets = offsets
        self.lines = lines

    def text(self, marks: Iterable[Mark], ending: str = "") -> str:
        lines = [*self.lines, ending]
        before: dict[int, str] = {}
        for mark in marks:
            index = bisect_right(self.offsets, mark.offset) - 1
            within = mark.offset - self.offsets[index]
            text = mark.inside.replace(HERE, f".+{within}") if within else mark.text
            before[index] = before.get(index, "") + text
        for index, text in before.items():
            lines[index] = text + lines[index]
        return "".join(lines)
