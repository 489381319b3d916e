"""Finds the frozen tables of a description: in the wheel, in the cache, or by building them.

Stored tables carry a fingerprint of every file they came from, this package's code among them, and
checksums of themselves. Tables that fail either are built again, so a cache is never stale or trusted.
"""

from __future__ import annotations

import os
import zlib
from contextlib import suppress

from wavesmith.diagnostics import DescriptionError
from wavesmith.files import cache_directory, write_atomically
from wavesmith.isa.sections import Damaged, Sections, joined, mapped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # The fingerprint of our own files; the user's files; their fingerprint.
    Origin = tuple[bytes, list[str], bytes]

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
DESCRIPTION_FOLDER = os.path.join(os.path.dirname(_PACKAGE), "description")
PREBUILT = os.path.join(_PACKAGE, "prebuilt", "tables.bin")


def is_ours(path: str) -> bool:
    """Whether a file belongs to our description, and not to a user's addition."""
    return path.startswith(DESCRIPTION_FOLDER + os.sep)


def frozen_tables(extra: str | None) -> Sections:
    """The tables of our description, with the records of the file `extra` added."""
    own = _own_fingerprint()

    def cached() -> str:
        key = _fingerprint([own, os.fsencode(os.path.abspath(extra)) if extra else b""])
        return os.path.join(cache_directory(), "isa", f"{key.hex()}.bin")

    def build(expected: Origin | None = None) -> bytes:
        if expected and not _is_current(expected, _own_fingerprint()):
            raise DescriptionError("the cached tables are damaged, and the description has changed since")
        contents = _build(extra, own)
        with suppress(OSError):  # the cache only saves time
            _store(cached(), contents)
        return contents

    tables = _stored(PREBUILT, own, build) if extra is None else None
    if tables is None:
        tables = _stored(cached(), own, build)
    return Sections(build(), build) if tables is None else tables


def prebuild(path: str = PREBUILT) -> None:
    """Write the tables that a wheel carries."""
    _store(path, _build(None, _own_fingerprint()))


def _build(extra: str | None, own: bytes) -> bytes:
    from wavesmith.isa.building import build_tables
    from wavesmith.isa.evaluating import evaluate

    records, added = evaluate(extra)
    return joined((own, added, _fingerprint_of_files(added)), build_tables(records))


def _store(path: str, contents: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    write_atomically(path, [contents])


def _stored(path: str, own: bytes, repair: Callable[[Origin], bytes]) -> Sections | None:
    try:
        tables = Sections(mapped(path), repair)
        return tables if _is_current(tables.origin, own) else None
    except (OSError, ValueError, Damaged):  # an empty file cannot be mapped
        return None


def _is_current(origin: Origin, own: bytes) -> bool:
    built_from, added, added_fingerprint = origin
    return built_from == own and _fingerprint_of_files(added) == added_fingerprint


def _own_fingerprint() -> bytes:
    return _fingerprint_of_files(
        [
            os.path.join(folder, name)
            for top in (DESCRIPTION_FOLDER, _PACKAGE)
            for folder, _, names in sorted(os.walk(top))
            for name in sorted(names)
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
