"""Evaluations kept on disk, one file for each root, search path and set of macros.

An entry is used only if this very evaluator wrote it, every `include` still finds the same path, and
every file still has the same content. It is replaced atomically and read whole under a checksum, so
concurrent runs are safe, and one that is damaged or cannot be written is simply a miss.
"""

from __future__ import annotations

import contextlib
import functools
import glob
import hashlib
import marshal
import os
import sys
import zlib
from typing import Any

from wavesmith.files import cache_directory, write_atomically
from wavesmith.tablegen import storage
from wavesmith.tablegen.database import Database, Request
from wavesmith.tablegen.source import read_text

_MOST_ENTRIES = 500
_MOST_BYTES = 1 << 30


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode("latin-1")).digest()


@functools.cache
def _code_digest(folder: str) -> str:
    sources = sorted(glob.glob(os.path.join(glob.escape(folder), "**", "*.py"), recursive=True))
    return _digest("".join(map(read_text, sources))).hex()


def _entry_path(request: Request) -> str:
    question = (
        sys.version,
        _code_digest(os.path.dirname(__file__)),
        os.getcwd(),
        request.files.label,
        request.root.path,
        request.search_path,
        sorted(set(request.defines)),
    )
    return os.path.join(cache_directory(), "tablegen", _digest(ascii(question)).hex()[:32])


def _checksum(body: bytes) -> bytes:
    return b"wstg" + zlib.crc32(body).to_bytes(4)


def _read(path: str) -> Any:
    """What `_write` left there, or None."""
    with open(path, "rb") as file:
        checksum, body = file.read(len(_checksum(b""))), file.read()
    with contextlib.suppress(OSError):
        os.utime(path)
    return marshal.loads(body) if checksum == _checksum(body) else None


def _write(path: str, content: Any) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    body = marshal.dumps(content)
    write_atomically(path, [_checksum(body), body])
    _drop_least_recently_used(os.path.dirname(path))


def _digests(texts: dict[str, str]) -> dict[str, bytes]:
    return {path: _digest(text) for path, text in texts.items()}


def find(request: Request) -> Database | None:
    files, root = request.files, request.root
    try:
        if (entry := _read(_entry_path(request))) is None:
            return None
        includes, digests, records = entry
        if any(files.find(name, request.search_path) != found for name, found in includes.items()):
            return None
        texts = {path: root.text if path == root.path else files.read(path) for path in digests}
    except OSError:
        return None
    if _digests(texts) != digests:
        return None
    database = storage.from_bytes(records, includes, texts)
    return None if request.with_class_texts and database.class_texts is None else database


def keep(request: Request, database: Database) -> None:
    with contextlib.suppress(OSError, RecursionError, MemoryError):
        entry = (database.includes, _digests(database.texts), storage.to_bytes(database))
        _write(_entry_path(request), entry)


class Annex:
    """Something derived from a database, kept beside it. It goes stale with the database's input, with the
    code in `code_folder`, and with `inputs`.
    """

    def __init__(
        self, request: Request, database: Database, name: str, code_folder: str, inputs: str = ""
    ) -> None:
        self._request = request
        self._name = name
        self._stamp = (database.includes, _digests(database.texts), _code_digest(code_folder), inputs)

    def find(self) -> Any:
        with contextlib.suppress(OSError):
            entry = _read(f"{_entry_path(self._request)}.{self._name}")
            if entry and entry[0] == self._stamp:
                return entry[1]
        return None

    def keep(self, content: Any) -> None:
        """`content` is anything that `marshal` takes."""
        with contextlib.suppress(OSError):
            _write(f"{_entry_path(self._request)}.{self._name}", (self._stamp, content))


def _drop_least_recently_used(directory: str) -> None:
    entries = sorted(os.scandir(directory), key=lambda entry: entry.stat().st_mtime, reverse=True)
    size = 0
    for rank, entry in enumerate(entries):
        size += entry.stat().st_size
        if rank >= _MOST_ENTRIES or size > _MOST_BYTES:
            os.unlink(entry.path)
