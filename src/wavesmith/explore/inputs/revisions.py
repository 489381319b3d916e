"""The files of a git revision, read with nothing checked out."""

from __future__ import annotations

import errno
import os
import subprocess

from wavesmith.diagnostics import WavesmithError
from wavesmith.tablegen.source import Files, normalized


class RevisionError(WavesmithError):
    """A revision that git does not know."""


def _git(folder: str, *arguments: str, question: bytes = b"") -> bytes | None:
    answer = subprocess.run(["git", "-C", folder, *arguments], input=question, capture_output=True)
    return None if answer.returncode else answer.stdout


class Revision(Files):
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
        self.label, self.name = commit.decode().strip(), revision
        self._blobs: dict[str, bytes | None] = {}

    def _inside(self, path: str) -> str | None:
        relative = os.path.relpath(os.path.realpath(path), self.top)
        return None if relative.split(os.sep)[0] == os.pardir else relative.replace(os.sep, "/")

    def _blob(self, relative: str) -> bytes | None:
        if relative not in self._blobs:
            question = os.fsencode(f"{self.label}:{relative}\n")
            answer = _git(self.top, "cat-file", "--batch", "--follow-symlinks", question=question) or b""
            heading, _, content = answer.partition(b"\n")
            self._blobs[relative] = content[:-1] if heading.split()[1:2] == [b"blob"] else None
        return self._blobs[relative]

    def exists(self, path: str) -> bool:
        relative = self._inside(path)
        return super().exists(path) if relative is None else self._blob(relative) is not None

    def read(self, path: str) -> str:
        relative = self._inside(path)
        if relative is None:
            return super().read(path)
        if (content := self._blob(relative)) is None:
            raise FileNotFoundError(errno.ENOENT, f"revision {self.name} has no such file")
        return normalized(content)
