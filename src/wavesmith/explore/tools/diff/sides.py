"""The two sides of a comparison: root files, folders, or revisions that are read straight from git."""

from __future__ import annotations

import errno
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from wavesmith.diagnostics import WavesmithError
from wavesmith.explore.model.evaluated import Tree, request_for, tree_of
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.loading import StrPath, listed
from wavesmith.tablegen.source import DISK, Files, normalized


class RevisionError(WavesmithError):
    """A side of a comparison that is neither on the disk nor in git."""


def _git(folder: str, *arguments: str, question: bytes = b"") -> bytes | None:
    answer = subprocess.run(["git", "-C", folder, *arguments], input=question, capture_output=True)
    return None if answer.returncode else answer.stdout


class _Revision(Files):
    """Paths inside the repository of `root` are as they were in the revision; others are on the disk."""

    def __init__(self, revision: str, root: str) -> None:
        folder = os.path.dirname(os.path.abspath(root))
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        top = _git(folder, "rev-parse", "--show-toplevel")
        if top is None:
            raise RevisionError(f"'{revision}' is not on the disk, and '{root}' is in no git repository")
        self.top = os.fsdecode(top).removesuffix("\n")
        commit = _git(self.top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        if commit is None:
            raise RevisionError(f"'{revision}' is neither on the disk nor a revision of {self.top}")
        self.label, self._name = commit.decode().strip(), revision
        self._blobs = Memo(self._blob)

    def _inside(self, path: str) -> str | None:
        relative = os.path.relpath(os.path.realpath(path), self.top)
        return None if relative.split(os.sep)[0] == os.pardir else relative.replace(os.sep, "/")

    def _blob(self, relative: str) -> bytes | None:
        question = os.fsencode(f"{self.label}:{relative}\n")
        answer = _git(self.top, "cat-file", "--batch", "--follow-symlinks", question=question) or b""
        heading, _, content = answer.partition(b"\n")
        return content[:-1] if heading.split()[1:2] == [b"blob"] else None

    def exists(self, path: str) -> bool:
        relative = self._inside(path)
        return super().exists(path) if relative is None else self._blobs[relative] is not None

    def read(self, path: str) -> str:
        relative = self._inside(path)
        if relative is None:
            return super().read(path)
        if (content := self._blobs[relative]) is None:
            raise FileNotFoundError(errno.ENOENT, f"revision {self._name} has no such file")
        return normalized(content)


def side_requests(
    old: str, new: str, root: str | None, include_dirs: list[str], defines: list[str]
) -> list[Request]:
    """Without `root`, a side is a folder, a file or `REVISION:FILE`; with it, a folder or a revision."""
    sides = [_side(each, root) for each in (old, new)]
    tops = _tops(*[path for path, _ in sides])
    return [
        request_for(path, _own_include_dirs(include_dirs, own, other), defines, files)
        for (path, files), own, other in zip(sides, tops, tops[::-1], strict=True)
    ]


def _side(side: str, root: str | None) -> tuple[str, Files]:
    if os.path.isdir(side):
        return os.path.normpath(os.path.join(side, root)) if root else _only_root(side), DISK
    if root:
        return root, _Revision(side, root)
    revision, colon, path = side.partition(":")
    if os.path.exists(side) or not colon:
        return side, DISK
    files = _Revision(revision, path)
    # In git's own spelling, the path starts at the top of the repository.
    from_top = os.path.relpath(os.path.join(files.top, path))
    return from_top if files.exists(from_top) and not files.exists(path) else path, files


def _tops(old_root: str, new_root: str) -> list[Path]:
    """The folders in which two trees part: what is left of the roots' folders without their common ending."""
    old, new = [Path(os.path.realpath(each)).parent for each in (old_root, new_root)]
    while old != new and old.name == new.name:
        old, new = old.parent, new.parent
    return [old, new]


def _own_include_dirs(include_dirs: list[str], own: Path, other: Path) -> list[str]:
    """A side that read the other's files would hide their changes. So it takes its own copy of each folder
    where it has one, and looks in the other's tree last.
    """

    def is_foreign(folder: str) -> bool:
        parents = Path(os.path.realpath(folder), "any").parents
        return own != other and next((each for each in parents if each in (own, other)), None) == other

    def own_copy(folder: str) -> str:
        copy = own / (os.path.relpath(os.path.realpath(folder), other) if is_foreign(folder) else folder)
        return os.path.relpath(copy) if own != other and copy.is_dir() else folder

    return sorted(map(own_copy, include_dirs), key=is_foreign)


def _only_root(folder: str) -> str:
    from wavesmith.explore.inputs.root_files import roots_in

    roots = roots_in(folder)
    if len(roots) != 1:
        names = ", ".join(map(os.path.basename, roots))
        found = f"several roots ({names})" if roots else "no root"
        raise RevisionError(f"'{folder}' has {found}; name the root file after OLD and NEW")
    return roots[0]


def load_revision(
    revision: str,
    path: StrPath,
    include_dirs: Iterable[StrPath] = (),
    defines: Iterable[str] = (),
    *,
    cache: bool = True,
) -> Tree:
    """As `load`, but with the files of a git revision. Nothing is checked out."""
    root = os.fspath(path)
    request = request_for(root, listed(include_dirs), listed(defines), _Revision(revision, root))
    return tree_of(request, cache=cache)
