"""Clang offload bundles, plain or compressed, which hold one code object for each GPU.

Nothing is allocated on the word of a header: parts of plain bundles are views of the file, and compressed
ones are inflated only as far as their data really goes.
"""

from __future__ import annotations

import re
from struct import Struct

from wavesmith.diagnostics import ObjectError
from wavesmith.objects import elf
from wavesmith.objects.elf.reader import cut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
_COMPRESSED_MAGIC = b"CCOB"
_HEADER = Struct("<24sQ")  # magic, number of parts
_PART = Struct("<QQQ")  # offset, size, length of the id that follows
_COMPRESSED_START = Struct("<4sHH")  # magic, version, method
# What follows, by version: the total size (but not in version 1), the inflated size and part of an MD5 sum.
_COMPRESSED_REST = {1: Struct("<I8s"), 2: Struct("<II8s"), 3: Struct("<QQ8s")}
_ZLIB, _ZSTD = 0, 1
_LARGEST_INFLATED = 16 << 30
# Real bundles shrink up to about a hundredfold. Much more is believed only within a file's allowance.
_ALLOWANCE, _GREATEST_RATIO = 1 << 28, 1000
_STEP = 1 << 12
_MOST_PARTS = 65536
_PAGE = 4096


def is_bundle(data: memoryview) -> bool:
    return data[: len(_MAGIC)] == _MAGIC or data[:4] == _COMPRESSED_MAGIC


class Part:
    """One entry of a bundle, at `offset` within it once it is inflated."""

    __slots__ = ("id", "offset", "size")

    def __init__(self, id: str, offset: int, size: int) -> None:
        self.id = id
        self.offset = offset
        self.size = size


class Bundle:
    """`stored` is the bundle as it lies in its file, from `offset`."""

    # Only the latest inflated bundle is kept, so that walking a large library takes little memory.
    _inflated: tuple[Bundle, memoryview] | None = None

    def __init__(self, data: memoryview, offset: int, name: str, allowance: int) -> None:
        self.offset = offset
        self.name = name
        self.inflated_size = 0
        self.stored = data[offset:]
        self.version = self.method = 0
        if self.stored[:4] == _COMPRESSED_MAGIC:
            self._read_compressed_header(allowance)
        self.parts, end = _read_parts(self.contents(), name)
        if not self.version:
            self.stored = self.stored[:end]

    @property
    def compression(self) -> str | None:
        return ("zlib", "zstd")[self.method] if self.version else None

    def _read_compressed_header(self, allowance: int) -> None:
        start = cut(self.stored, 0, _COMPRESSED_START.size, "a compressed bundle's header", self.name)
        _, self.version, self.method = _COMPRESSED_START.unpack(start)
        if self.version not in _COMPRESSED_REST or self.method not in (_ZLIB, _ZSTD):
            found = f"version {self.version} with method {self.method}"
            raise ObjectError(f"{self.name} is a compressed bundle of an unknown kind: {found}")
        rest = _COMPRESSED_REST[self.version]
        fields = cut(self.stored, len(start), rest.size, "a compressed bundle's header", self.name)
        *total, self.inflated_size, self._checksum = rest.unpack(fields)
        self._header_size = len(start) + rest.size
        if total:
            self.stored = cut(
                self.stored, 0, max(total[0], self._header_size), "a compressed bundle", self.name
            )
        most = min(max(allowance, _GREATEST_RATIO * len(self.stored)), _LARGEST_INFLATED)
        if self.inflated_size > most:
            limit = f"for its size, the limit is {most:,}"
            raise ObjectError(f"{self.name} claims to inflate to {self.inflated_size:,} bytes; {limit}")

    def contents(self) -> memoryview:
        """The plain bundle."""
        if not self.version:
            return self.stored
        latest = Bundle._inflated
        if latest is None or latest[0] is not self:
            latest = Bundle._inflated = None
            latest = Bundle._inflated = (self, self._inflate())
        return latest[1]

    def _inflate(self) -> memoryview:
        import zlib

        import zstandard

        source = self.stored[self._header_size :]
        inflater = (
            zlib.decompressobj() if self.method == _ZLIB else zstandard.ZstdDecompressor().decompressobj()
        )
        result, position = bytearray(), 0
        try:
            while not inflater.eof and position < len(source) and len(result) <= self.inflated_size:
                step = source[position : position + _STEP]
                result += inflater.decompress(step)
                position += len(step)
                if len(result) >= len(_MAGIC) and not result.startswith(_MAGIC):
                    raise ObjectError(f"{self.name} is damaged: it does not inflate to an offload bundle")
        except MemoryError:
            raise ObjectError(
                f"{self.name} inflates to {self.inflated_size:,} bytes: out of memory"
            ) from None
        except (zlib.error, zstandard.ZstdError) as error:
            raise ObjectError(f"{self.name} is damaged: it cannot be inflated ({error})") from None
        if not inflater.eof or len(result) != self.inflated_size:
            claim = f"the {self.inflated_size:,} bytes that it claims"
            raise ObjectError(f"{self.name} is cut short or damaged: it does not inflate to {claim}")
        if _checksum(result) != self._checksum:
            raise ObjectError(f"{self.name} is damaged: its checksum is wrong")
        if self.version == 1:
            self.stored = self.stored[: self._header_size + position - len(inflater.unused_data)]
        return memoryview(result).toreadonly()

    def data(self, part: Part) -> memoryview:
        return self.contents()[part.offset : part.offset + part.size]

    def replaced(self, old: Part, new: memoryview, room: int | None) -> list[elf.Bytes]:
        """Its pieces with one part changed, packed more tightly if that is what it takes to fit `room`."""
        contents = [(part.id, new if part is old else self.data(part)) for part in self.parts]
        offsets = [part.offset for part in self.parts if part.size]
        alignment = min([_PAGE, *(offset & -offset for offset in offsets if offset)])
        attempts = ((alignment, False), (min(alignment, 8), True))
        for each_alignment, hardest in attempts:
            packed = _pack(contents, each_alignment)
            if self.version:
                packed = [_compress(b"".join(packed), self.version, self.method, hardest)]
            size = sum(map(len, packed))
            if room is None or size <= room:
                return packed
        raise ObjectError(
            f"the new code object does not fit: {self.name} would need {size:,} bytes, "
            f"and the library has room for {room:,}"
        )


def read_bundles(data: memoryview, start: int, end: int, name: str) -> Iterator[Bundle]:
    """The bundles between two offsets of a file. Zeros may pad the space between them."""
    data, position, allowance = data[:end], start, _ALLOWANCE
    while nonzero := re.compile(rb"[^\0]").search(data, position):
        position = nonzero.start()
        if not is_bundle(data[position:]):
            raise ObjectError(f"{name} is damaged: there is no offload bundle at byte {position:,}")
        title = f"the bundle at byte {position:,} of {name}" if position else name
        bundle = Bundle(data, position, title, allowance)
        if bundle.inflated_size > _GREATEST_RATIO * len(bundle.stored):
            allowance -= bundle.inflated_size
        yield bundle
        position += len(bundle.stored)


def _read_parts(data: memoryview, name: str) -> tuple[list[Part], int]:
    """The parts, and where the bundle ends."""
    _, count = _HEADER.unpack(cut(data, 0, _HEADER.size, "the bundle's header", name))
    if count > _MOST_PARTS:
        raise ObjectError(f"{name} is damaged: it claims to hold {count:,} entries")
    parts, position = [], _HEADER.size
    for _ in range(count):
        offset, size, length = _PART.unpack(cut(data, position, _PART.size, "the list of entries", name))
        id = elf.decode_text(cut(data, position + _PART.size, length, "an entry's name", name))
        if size:
            cut(data, offset, size, f"the entry `{id[:100]}`", name)
        parts.append(Part(id, offset, size))
        position += _PART.size + length
    end = max([position, *(part.offset + part.size for part in parts if part.size)])
    if sum(part.size for part in parts) > end:
        raise ObjectError(f"{name} is damaged: its entries overlap")
    return parts, end


def _pack(contents: list[tuple[str, memoryview]], alignment: int) -> list[elf.Bytes]:
    ids = [elf.encode_text(id) for id, _ in contents]
    table: list[elf.Bytes] = [_HEADER.pack(_MAGIC, len(contents))]
    bodies: list[elf.Bytes] = []
    position = _HEADER.size + sum(_PART.size + len(id) for id in ids)
    for id, (_, data) in zip(ids, contents, strict=True):
        padding = -position % alignment
        table += (_PART.pack(position + padding, len(data), len(id)), id)
        bodies += (bytes(padding), data)
        position += padding + len(data)
    return table + bodies


def _checksum(data: elf.Bytes) -> bytes:
    from hashlib import md5

    return md5(data, usedforsecurity=False).digest()[:8]


def _compress(plain: bytes, version: int, method: int, hardest: bool) -> bytes:
    import zlib

    import zstandard

    if method == _ZLIB:
        body = zlib.compress(plain, 9 if hardest else 6)
    else:
        # The objects for different GPUs are much alike, so matches must reach from one to the next.
        parameters = zstandard.ZstdCompressionParameters.from_level(
            19 if hardest else 3, source_size=len(plain), enable_ldm=True, window_log=27
        )
        body = zstandard.ZstdCompressor(compression_params=parameters).compress(plain)
    rest = _COMPRESSED_REST[version]
    total = [_COMPRESSED_START.size + rest.size + len(body)] if version > 1 else []
    start = _COMPRESSED_START.pack(_COMPRESSED_MAGIC, version, method)
    return start + rest.pack(*total, len(plain), _checksum(plain)) + body
