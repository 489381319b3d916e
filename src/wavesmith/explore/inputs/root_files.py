"""Finds root files from the `include` lines of their neighbours, with no evaluation."""

from __future__ import annotations

import contextlib
import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

from wavesmith.diagnostics import WavesmithError
from wavesmith.explore.display import some_of
from wavesmith.tablegen.source import DISK, Files

_INCLUDE = re.compile(r'^[ \t]*include\s*"([^"\n]+)"', re.MULTILINE)


def _includes(folders: Iterable[str], files: Files) -> dict[str, list[str]]:
    """The names that each `.td` file of some folders includes."""
    found = {}
    for folder in folders:
        for path in sorted(glob.glob(os.path.join(glob.escape(folder), "*.td"))):
            with contextlib.suppress(OSError):
                found[path] = _INCLUDE.findall(files.read(path))
    return found


def _includers(path: str, includes: dict[str, list[str]]) -> list[str]:
    """The search path is not known, so a name counts if it leads there from the includer or from above it."""

    def leads_there(name: str, includer: str) -> bool:
        beside = os.path.abspath(os.path.join(os.path.dirname(includer), name))
        whole = os.path.abspath(path)
        return beside == whole or (whole.endswith(os.sep + name) and not os.path.exists(beside))

    return [each for each, names in includes.items() if any(leads_there(name, each) for name in names)]


def root_at(place: str) -> str:
    """A file itself; for a folder, its one `.td` file that no other of them includes."""
    if not os.path.isdir(place):
        return place
    includes = _includes([place], DISK)
    roots = [path for path in includes if not _includers(path, includes)]
    if len(roots) != 1:
        found = f"several roots ({some_of([*map(os.path.basename, roots)], 10)})" if roots else "no root"
        raise WavesmithError(f"'{place}' has {found}; name the root file")
    return roots[0]


def root_of(path: str, files: Files = DISK) -> str:
    """The file at the top of those that include this one, from its folder and the two above. Of several, the
    one named after its folder is taken, or else the one that includes most.
    """
    path = os.path.abspath(path)
    includes = _includes(map(str, Path(path).parents[:3]), files)
    reached, tops = [path], []
    for each in reached:
        above = _includers(each, includes)
        reached += [includer for includer in above if includer not in reached]
        tops += [] if above else [each]

    def rank(top: str) -> tuple[bool, int]:
        return Path(top).stem == Path(top).parent.name, len(includes.get(top, ()))

    return max(tops, key=rank, default=path)
