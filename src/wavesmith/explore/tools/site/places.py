"""The page, the line and the text that stand for each place in the source."""

from __future__ import annotations

import os
import re

from wavesmith.explore.display import shortened
from wavesmith.explore.model.evaluated import Tree
from wavesmith.memo import Memo
from wavesmith.tablegen.source import readable


class Places:
    """`labels` name the files as they were included, and `pages` are the addresses of their pages."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.paths = list(tree.database.texts)
        included_as = {path: name for name, path in tree.database.includes.items()}
        self.labels = [included_as.get(path, os.path.basename(path)) for path in self.paths]
        names = [re.sub(r"[^\w.-]", "_", os.path.basename(path), flags=re.ASCII)[:100] for path in self.paths]
        self.pages = [f"source/{number}-{name}.html" for number, name in enumerate(names)]
        self._numbers = {path: number for number, path in enumerate(self.paths)}
        self.of = Memo(self._place).__getitem__
        self.line_at = Memo(self._line).__getitem__
        self.head_of = Memo(self._head).__getitem__
        self._lines: Memo[int, list[str]] = Memo(
            lambda file: tree.database.texts[self.paths[file]].split("\n")
        )

    def _place(self, place: int) -> tuple[int, int]:
        file, offset, _ = self._tree.database.source_map.span(place)
        return self._numbers[file.path], file.line_number(offset)

    def _line(self, place: tuple[int, int]) -> str:
        file, line = place
        return shortened(readable(self._lines[file][line - 1]), 120)

    def _head(self, statement: int) -> str:
        return shortened(self._tree.head_text(self._tree.index.statement(statement)), 300)
