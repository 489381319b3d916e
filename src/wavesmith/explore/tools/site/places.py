"""The page and line of each place in the source."""

from __future__ import annotations

import os
import re

from wavesmith.explore.model.evaluated import Tree
from wavesmith.tablegen.interning import Memo


class Places:
    """`labels` name the files as they were included, and `pages` are the addresses of their pages."""

    def __init__(self, tree: Tree) -> None:
        self._source_map = tree.database.source_map
        self.paths = list(tree.database.texts)
        included_as = {path: name for name, path in tree.database.includes.items()}
        self.labels = [included_as.get(path, os.path.basename(path)) for path in self.paths]
        names = [re.sub(r"[^\w.-]", "_", os.path.basename(path), flags=re.ASCII)[:100] for path in self.paths]
        self.pages = [f"source/{number}-{name}.html" for number, name in enumerate(names)]
        self._numbers = {path: number for number, path in enumerate(self.paths)}
        self.of = Memo(self._place).__getitem__

    def _place(self, place: int) -> tuple[int, int]:
        file, offset, _ = self._source_map.span(place)
        return self._numbers[file.path], file.line_number(offset)
