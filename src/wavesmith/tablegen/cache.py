"""Evaluations kept on disk, one file for each root, search path and set of macros.

An entry is used only if this very evaluator wrote it, every `include` still finds the same path, and
every file still has the same content. It is replaced atomically and read whole under a checksum, so
concurrent runs are safe, and one that is damaged or cannot be written is simply a miss.
"""

from __future__ import annotations

import contextlib
import glob
import hashlib
import marshal
import os
import sys
import zlib

from wavesmith.files import cache_directory, write_atomically
from wavesmith.tablegen import storage
from wavesmith.tablegen.database import Database, Request
from wavesmith.tablegen.source import find_include, read_text

_MOST_ENTRIES = 500
_MOST_BYTES = 1 << 30


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode("latin-1")).digest()


def _entry_path(request: Request) -> str:
    sources = sorted(
        glob.glob(os.path.join(glob.escape(os.path.dirname(__file__)), "**", "*.py"), recursive=True)
    )
    evaluator = map(read_text, sources)
    question = (
        sys.version,
        os.getcwd(),
        request.root.path,
        request.include_dirs,
        sorted(set(request.defines)),
    )
    return os.path.join(
        cache_directory(), "tablegen", _digest(ascii(question) + "".join(evaluator)).hex()[:32]
    )


def _checksum(body: bytes) -> bytes:
    return b"wstg" + zlib.crc32(body).to_bytes(4)


def find(request: Request) -> Database | None:
    try:
        path = _entry_path(request)
        with open(path, "rb") as file:
            checksum, body = file.read(len(_checksum(b""))), file.read()
        if checksum != _checksum(body):
            return None
        includes, digests, records = marshal.loads(body)
        if any(find_include(name, request.include_dirs) != found for name, found in includes.items()):
            return None
        texts = {
            each: request.root.text if each == request.root.path else read_text(each) for each in digests
        }
    except OSError:
        return None
    if any(_digest(text) != digests[each] for each, text in texts.items()):
        return None
    database = storage.from_bytes(records, includes, texts)
    if request.with_class_texts and database.class_texts is None:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return database


def keep(request: Request, database: Database) -> None:
    with contextlib.suppress(OSError, RecursionError):
        path = _entry_path(request)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        digests = {each: _digest(text) for each, text in database.texts.items()}
        body = marshal.dumps((database.includes, digests, storage.to_bytes(database)))
        write_atomically(path, [_checksum(body), body])
        _drop_least_recently_used(os.path.dirname(path))


def _drop_least_recently_used(directory: str) -> None:
    entries = sorted(os.scandir(directory), key=lambda entry: entry.stat().st_mtime, reverse=True)
    size = 0
    for rank, entry in enumerate(entries):
        size += entry.stat().st_size
        if rank >= _MOST_ENTRIES or size > _MOST_BYTES:
            os.unlink(entry.path)
