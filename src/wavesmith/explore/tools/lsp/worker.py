"""One evaluation for the server, in a process of its own, so that the server goes on answering meanwhile.

`main` reads a `Job` from standard input and writes an `Answer` to standard output, both pickled.
"""

from __future__ import annotations

import os
import pickle
import sys
from typing import NamedTuple

from wavesmith.diagnostics import Diagnostic, TableGenError
from wavesmith.explore.inputs.requests import request_for
from wavesmith.explore.model.evaluated import Tree, cached_tree, partial_tree
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.source import DISK, Files


class Buffers(Files):
    """The texts that the editor holds, by their real paths, in front of the disk."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts

    def exists(self, path: str) -> bool:
        return os.path.realpath(path) in self.texts or super().exists(path)

    def read(self, path: str) -> str:
        text = self.texts.get(os.path.realpath(path))
        return super().read(path) if text is None else text


class Job(NamedTuple):
    root: str
    include_dirs: list[str]
    defines: list[str]
    buffers: Buffers
    uses_cache: bool


Answer = tuple[Tree | None, list[Diagnostic]]


def _evaluated(job: Job) -> Answer:
    request = request_for(job.root, job.include_dirs, job.defines, job.buffers)
    if job.uses_cache and (tree := cached_tree(request)):
        # Only `tblgen` may have filled the cache, and then the index is made here and not in the server.
        tree.index  # noqa: B018
        return tree, tree.database.messages
    # What is not saved yet would only push the saved tree out of the cache.
    is_saved = all(DISK.exists(path) and DISK.read(path) == text for path, text in job.buffers.texts.items())
    tree, errors = partial_tree(request, cache=job.uses_cache and is_saved)
    return tree, errors + tree.database.messages


def main() -> None:
    job = pickle.load(sys.stdin.buffer)
    answer: Answer
    with room_to_work():
        try:
            answer = _evaluated(job)
        except TableGenError as error:
            answer = None, error.diagnostics
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.flush()
        # Freeing millions of values would only delay the answer.
        os._exit(0)
