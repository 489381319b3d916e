"""Rows of names and numbers as aligned text."""

from __future__ import annotations

from wavesmith.objects.elf import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence


def table(headings: list[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Numbers go to the right of their columns. Lines are never wrapped, so that they can be searched."""
    values = list(rows)
    cells = [headings, *([printable(str(value)) for value in row] for row in values)]
    formats = [
        f"{{:{'>' if isinstance(value, int) else '<'}{max(map(len, column))}}}"
        for value, column in zip(values[0], zip(*cells, strict=True), strict=True)
    ]
    line = "  " + "  ".join([*formats[:-1], "{}"])
    return (line.format(*row).rstrip() + "\n" for row in cells)
