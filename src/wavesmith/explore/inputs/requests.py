"""What to evaluate for a root file: above all, where its includes are looked for."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from wavesmith.tablegen.database import Request
from wavesmith.tablegen.loading import StrPath, listed, read_root
from wavesmith.tablegen.source import DISK, Files


def request_for(
    path: StrPath, include_dirs: Iterable[StrPath], defines: Iterable[str], files: Files = DISK
) -> Request:
    """The root's folder comes first, so that a copy of a tree never reads its original's files."""
    root = os.fspath(path)
    search_path = [os.path.dirname(root), *listed(include_dirs), "", *_include_dirs_above(root)]
    return Request(read_root(root, files), search_path, listed(defines), files=files)


def _include_dirs_above(root: str) -> Iterator[str]:
    """As LLVM and MLIR are laid out: each folder named `include` on the way up, spelled as the root is."""
    folder = os.path.abspath(root)
    while folder != (folder := os.path.dirname(folder)):
        if os.path.isdir(found := os.path.join(folder, "include")):
            yield found if os.path.isabs(root) else os.path.relpath(found)
