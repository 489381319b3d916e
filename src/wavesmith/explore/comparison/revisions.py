"""The two sides of a comparison: root files, folders, or revisions that are read straight from git."""

from __future__ import annotations

import errno
import os
import subprocess
from collections.abc import Iterable

from wavesmith.diagnostics import WavesmithError
from wavesmith.explore.tree import Tree, request_for, tree_of
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.loading import StrPath
from wavesmith.tablegen.source import Files, normalized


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
        self._top = os.fsdecode(top).removesuffix("\n")
        commit = _git(self._top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        if commit is None:
            raise RevisionError(f"'{revision}' is neither on the disk nor a revision of {self._top}")
        self.label, self._name = commit.decode().strip(), revision
        self._blobs = Memo(self._blob)

    def _inside(self, path: str) -> str | None:
        relative = os.path.relpath(os.path.realpath(path), self._top)
        return None if relative.split(os.sep)[0] == os.pardir else relative.replace(os.sep, "/")

    def _blob(self, relative: str) -> bytes | None:
        question = os.fsencode(f"{self.label}:{relative}\n")
        answer = _git(self._top, "cat-file", "--batch", "--follow-symlinks", question=question) or b""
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


def side_request(side: str, root: str | None, include_dirs: list[str], defines: list[str]) -> Request:
    """Without `root`, a side is a file or `REVISION:FILE`; with it, a folder or a revision."""
    if root is None:
        if os.path.isdir(side):
            return request_for(_only_root(side), _within(side, include_dirs), defines)
        revision, colon, path = side.partition(":")
        if os.path.exists(side) or not colon:
            return request_for(side, include_dirs, defines)
        return request_for(path, include_dirs, defines, _Revision(revision, path))
    if os.path.isdir(side):
        return request_for(os.path.normpath(os.path.join(side, root)), _within(side, include_dirs), defines)
    return request_for(root, include_dirs, defines, _Revision(side, root))


def _within(folder: str, include_dirs: list[str]) -> list[str]:
    """A folder's own copy of an include folder, where it has one."""
    own = [os.path.join(folder, each) for each in include_dirs]
    return [inner if os.path.isdir(inner) else outer for inner, outer in zip(own, include_dirs, strict=True)]


def _only_root(folder: str) -> str:
    from wavesmith.explore.roots import roots_in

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
    request = request_for(
        root, [os.fspath(each) for each in include_dirs], defines, _Revision(revision, root)
    )
    return tree_of(request, cache=cache)
