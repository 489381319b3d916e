"""The file that holds frozen tables: an index, then a section for each table.

A section is unpacked when it is first asked for, so that start-up pays for one GPU and one job however
large the description grows. The index and each section have a checksum of their own.
"""

from __future__ import annotations

import marshal
import mmap
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The newest format that every supported Python reads.
_MARSHAL_VERSION = 4
_INDEX_START = 8


class Damaged(Exception):
    pass


def pack(value: Any) -> bytes:
    return marshal.dumps(value, _MARSHAL_VERSION)


def joined(origin: Any, tables: dict[str, Any]) -> bytes:
    """The file's contents. `origin` says what the tables were built from."""
    sections = list(map(pack, tables.values()))
    places, offset = {}, 0
    for name, section in zip(tables, sections, strict=True):
        places[name] = offset, len(section), zlib.crc32(section)
        offset += len(section)
    index = pack((origin, places))
    return b"".join([len(index).to_bytes(4), zlib.crc32(index).to_bytes(4), index, *sections])


class Sections(dict[str, "Any"]):
    """Tables by name. `repair` gives the contents afresh, should a section turn out to be damaged."""

    def __init__(self, contents: bytes | mmap.mmap, repair: Callable[[Any], bytes]) -> None:
        self._repair = repair
        self._open(contents)

    def _open(self, contents: bytes | mmap.mmap) -> None:
        view = memoryview(contents)
        size, checksum = int.from_bytes(view[:4]), int.from_bytes(view[4:_INDEX_START])
        self.origin, self._places = _unpacked(view, _INDEX_START, size, checksum)
        self._body = view[_INDEX_START + size :]

    def __missing__(self, name: str) -> Any:
        try:
            self[name] = _unpacked(self._body, *self._places[name])
        except Damaged:
            self._open(self._repair(self.origin))
            self[name] = _unpacked(self._body, *self._places[name])
        return self[name]


def mapped(path: str) -> mmap.mmap:
    with open(path, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _unpacked(view: memoryview, offset: int, size: int, checksum: int) -> Any:
    section = view[offset : offset + size]
    if not section or zlib.crc32(section) != checksum:
        raise Damaged
    return marshal.loads(section)
