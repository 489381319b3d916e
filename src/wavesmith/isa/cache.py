"""Finds the frozen tables of a description: in the wheel, in the cache, or by building them.

Stored tables carry a fingerprint of every file they came from, this package's code among them, and a
checksum of themselves. Tables that fail either are built again, so a cache is never stale or trusted.
"""

from __future__ import annotations

import marshal
import os
import zlib

from wavesmith.diagnostics import DescriptionError
from wavesmith.files import cache_directory, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
DESCRIPTION_FOLDER = os.path.join(os.path.dirname(_PACKAGE), "description")
PREBUILT = os.path.join(_PACKAGE, "prebuilt", "tables.bin")


def frozen_tables(extra: str | None) -> dict[str, Any]:
    """The tables of our description, with the records of the file `extra` added."""
    own = _own_fingerprint()
    if extra is None and (tables := _stored(PREBUILT, own)):
        return tables
    key = _fingerprint([own, os.fsencode(os.path.abspath(extra)) if extra else b""])
    path = os.path.join(cache_directory(), "isa", f"{key.hex()}.bin")
    if tables := _stored(path, own):
        return tables
    tables, contents = _build(extra, own)
    try:
        _store(path, contents)
    except OSError:
        return tables  # the cache only saves time
    return tables


def prebuild(path: str = PREBUILT) -> None:
    """Write the tables that a wheel carries."""
    own = _own_fingerprint()
    if not _stored(path, own):
        _store(path, _build(None, own)[1])


def _build(extra: str | None, own: bytes) -> tuple[dict[str, Any], bytes]:
    from wavesmith import tablegen
    from wavesmith.isa.building import build_tables
    from wavesmith.isa.freezing import pack

    folders = [DESCRIPTION_FOLDER]
    root = f'include "{_quoted(os.path.join(DESCRIPTION_FOLDER, "AMDGPU.td"))}"\n'
    if extra is not None:
        if not os.path.isfile(extra):
            raise DescriptionError(f"there is no description file `{extra}`")
        folders.append(os.path.dirname(os.path.abspath(extra)))
        root += f'include "{_quoted(os.path.abspath(extra))}"\n'
    records = tablegen.loads(root, name="<description>", include_dirs=folders)
    added = [os.path.abspath(path) for path in records.files[1:] if not path.startswith(DESCRIPTION_FOLDER)]
    tables = build_tables(records)
    body = pack((own, added, _fingerprint_of_files(added), tables))
    return tables, zlib.crc32(body).to_bytes(4) + body


def _quoted(path: str) -> str:
    return path.replace("\\", "\\\\").replace('"', '\\"')


def _store(path: str, contents: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    write_atomically(path, [contents])


def _stored(path: str, own: bytes) -> dict[str, Any] | None:
    try:
        with open(path, "rb") as file:
            contents = memoryview(file.read())
        checksum, body = contents[:4], contents[4:]
        if not body or zlib.crc32(body) != int.from_bytes(checksum):
            return None
        tables: dict[str, Any]
        built_from, added, added_fingerprint, tables = marshal.loads(body)
        return tables if built_from == own and _fingerprint_of_files(added) == added_fingerprint else None
    except OSError:
        return None


def _own_fingerprint() -> bytes:
    return _fingerprint_of_files(
        [
            os.path.join(folder, name)
            for folder in (DESCRIPTION_FOLDER, _PACKAGE)
            for name in sorted(os.listdir(folder))
            if name.endswith((".td", ".py"))
        ]
    )


def _fingerprint_of_files(paths: list[str]) -> bytes:
    contents = []
    for path in paths:
        with open(path, "rb") as file:
            contents.append(file.read())
    return _fingerprint(contents)


def _fingerprint(parts: list[bytes]) -> bytes:
    # Two checksums tell edits apart as well as a digest would, without the time that hashlib takes to load.
    joined = b"\0".join(parts)
    return zlib.crc32(joined).to_bytes(4) + zlib.adler32(joined).to_bytes(4)
