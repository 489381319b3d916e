"""An evaluated tree as seen from files that may have been edited since.

Lines that an edit left alone are matched between the evaluated text and the present one, so places on them
are exact. On other lines, a place is that of the nearest line before.
"""

from __future__ import annotations

import difflib
import os
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.sequences import shared_ends
from wavesmith.tablegen.source import SourceFile

_MOST_COMPARED_LINES = 5_000


class Spot(NamedTuple):
    """A span within a line. All count from 0, and columns count bytes, as the source's text does."""

    path: str
    line: int
    start: int
    end: int


class LineMap:
    """Pairs the lines that two texts share."""

    def __init__(self, old: str, new: str) -> None:
        before, after = old.split("\n"), new.split("\n")
        head, tail = shared_ends(before, after)
        middles = before[head : len(before) - tail], after[head : len(after) - tail]
        blocks = []
        if max(map(len, middles)) <= _MOST_COMPARED_LINES:
            blocks = difflib.SequenceMatcher(None, *middles).get_matching_blocks()[:-1]
        self._blocks = [
            (0, 0, head),
            *[(head + a, head + b, size) for a, b, size in blocks],
            (len(before) - tail, len(after) - tail, tail),
        ]

    def _across(self, line: int, side: int) -> tuple[int, bool]:
        at = bisect_right(self._blocks, line, key=lambda block: block[side]) - 1
        block, following = self._blocks[at], self._blocks[min(at + 1, len(self._blocks) - 1)]
        other, is_same = block[1 - side] + line - block[side], line < block[side] + block[2]
        return (other, True) if is_same else (max(min(other, following[1 - side] - 1), 0), False)

    def to_new(self, line: int) -> tuple[int, bool]:
        """The line in the other text, and whether it is the same there."""
        return self._across(line, 0)

    def to_old(self, line: int) -> tuple[int, bool]:
        return self._across(line, 1)


line_map = lru_cache(maxsize=16)(LineMap)


class Snapshot:
    """`texts` are the files as they were evaluated, by their real paths."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.index = tree, tree.index
        self._source_map = tree.database.source_map
        self._real_paths = {path: os.path.realpath(path) for path in tree.database.texts}
        self.texts = {self._real_paths[path]: text for path, text in tree.database.texts.items()}

    def place(self, path: str, line: int, column: int) -> int | None:
        """The last token that starts at or before a point of the evaluated text, if there is one."""
        found = None
        for number, (file, start, end) in enumerate(self._source_map.stretches):
            if self._real_paths[file.path] == path and start < end:
                offset = file.line_start(line + 1) + column
                spans = [span for span in self._source_map.spans_of(number) if span[0] < span[1]]
                if position := bisect_right(spans, offset, key=lambda span: span[0]):
                    found = self._source_map.first_tokens[number] + position - 1
                if offset < end:
                    break
        return found

    def spot(self, place: int) -> Spot:
        file, start, end = self._source_map.span(place)
        return spot_in(file, start, end)._replace(path=self._real_paths[file.path])


def spot_in(file: SourceFile, start: int, end: int) -> Spot:
    number = file.line_number(start)
    column = start - file.line_start(number)
    return Spot(file.path, number - 1, column, column + len(file.text[start:end].partition("\n")[0]))


def spot_of(location: Location) -> Spot:
    start = len(location.text[: location.column - 1].encode())
    return Spot(os.path.realpath(location.file), location.line - 1, start, start + location.length)
