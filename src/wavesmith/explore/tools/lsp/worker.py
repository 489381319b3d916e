"""One evaluation for the server, in a process of its own, so that the server goes on answering meanwhile.

It reads a `Job` from standard input, and writes the tree, its index and its diagnostics to standard output.
"""

from __future__ import annotations

import marshal
import os
import pickle
import sys
from typing import NamedTuple

from wavesmith.diagnostics import Diagnostic, TableGenError
from wavesmith.explore.index.lookup import Index
from wavesmith.explore.model.evaluated import Tree, partial_tree, request_for
from wavesmith.tablegen import cache, storage
from wavesmith.tablegen.database import Request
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
    buffers: dict[str, str]
    uses_cache: bool

    def request(self) -> Request:
        return request_for(self.root, self.include_dirs, self.defines, Buffers(self.buffers))


def read_answer(job: Job, answer: bytes) -> tuple[Tree | None, list[Diagnostic]]:
    packed, diagnostics = pickle.loads(answer)
    if packed is None:
        return None, diagnostics
    records, includes, texts, index = marshal.loads(packed)
    return Tree(job.request(), storage.from_bytes(records, includes, texts), Index(index)), diagnostics


def _evaluated(job: Job) -> tuple[Tree, list[Diagnostic]]:
    request = job.request()
    if job.uses_cache and (found := cache.find(request)):
        return Tree(request, found, cache=True), found.messages
    # What is not saved yet would only push the saved tree out of the cache.
    is_saved = all(DISK.exists(path) and DISK.read(path) == text for path, text in job.buffers.items())
    tree, errors = partial_tree(request, cache=job.uses_cache and is_saved)
    return tree, errors + tree.database.messages


def main() -> None:
    job = Job._make(marshal.loads(sys.stdin.buffer.read()))
    with room_to_work():
        try:
            tree, diagnostics = _evaluated(job)
            database = tree.database
            packed = marshal.dumps(
                (storage.to_bytes(database), database.includes, database.texts, tree.index.packed)
            )
        except TableGenError as error:
            packed, diagnostics = None, error.diagnostics
        sys.stdout.buffer.write(pickle.dumps((packed, diagnostics)))
        sys.stdout.flush()
        # Freeing millions of values would only delay the answer.
        os._exit(0)


if __name__ == "__main__":
    main()
