"""The listing of code objects, cut into parts that can be made independently of each other.

Whichever way it is cut, the parts join to the same text.
"""

from __future__ import annotations

from bisect import bisect_right
from functools import cache, lru_cache, partial

from wavesmith.disassembler.listing.lines import data_lines, lister_for
from wavesmith.disassembler.regions import Region, regions_of, symbols_by_section
from wavesmith.integers import align_up
from wavesmith.objects import elf
from wavesmith.objects.elf import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from wavesmith.encoding import Target
    from wavesmith.objects.elf import Section, Symbol
    from wavesmith.objects.image import Image

# Text is made in pieces of about this much code, which the processor's cache can hold.
_STEP = 1 << 16


class Extent:
    """The code from `start` to `end` of a section, and the `heading` that goes before it."""

    __slots__ = ("end", "heading", "listing", "start")

    def __init__(self, listing: Callable[[], SectionListing], start: int, end: int, heading: str) -> None:
        self.listing = listing
        self.start = start
        self.end = end
        self.heading = heading


class SectionListing:
    def __init__(
        self,
        section: Section,
        symbols: dict[int, list[Symbol]],
        regions: list[Region],
        rename: Callable[[str], str] = str,
    ) -> None:
        self._section = section
        self._data = memoryview(section.data)
        self._regions = regions
        self._starts = [region.start for region in regions]
        names = {0: section.name} | {offset: rename(here[-1].name) for offset, here in symbols.items()}
        self._names = {offset: elf.encode_text(printable(name)) for offset, name in names.items()}
        self._named = list(self._names)
        self._labels = {
            offset: elf.encode_text(printable(symbol.name))
            for offset, here in symbols.items()
            for symbol in reversed(here)
            if symbol.type == elf.STT_NOTYPE
        }

    def text(self, start: int, end: int) -> Iterator[bytes]:
        """The lines from the first certain start of an instruction at `start` or after, to that for `end`."""
        position, end = self._boundary(start), self._boundary(end)
        while position < end:
            region = self._regions[bisect_right(self._starts, position) - 1]
            address = self._section.address + position
            stop = min(
                end, region.end, self._boundary(position + _STEP) if position + _STEP < region.end else end
            )
            if position in self._names:
                yield b"\n%016x <%b>:\n" % (address, self._names[position])
            code = bytes(self._data[position:stop])
            yield self._lines(code, address, region.gpu) if region.gpu else data_lines(code, address)
            position = stop

    def _lines(self, code: bytes, address: int, gpu: Target) -> bytes:
        lines = lister_for(gpu).lines(code, address, self._name_target)
        if _has_banks(gpu):
            from wavesmith.disassembler.listing.banks import with_banks

            return with_banks(lines, gpu)
        return lines

    def _boundary(self, offset: int) -> int:
        if offset >= len(self._data):
            return len(self._data)
        region = self._regions[bisect_right(self._starts, offset) - 1]
        if offset == region.start:
            return offset
        offset = region.start + align_up(offset - region.start, _STEP)
        if region.gpu is None:
            return min(offset, region.end)
        if _has_banks(region.gpu):  # each line depends on those before it
            return region.end
        lister, code = lister_for(region.gpu), self._data[: region.end]
        found = (lister.boundary(code, each) for each in range(offset, region.end, _STEP))
        return next(filter(None, found), region.end)

    def _name_target(self, address: int) -> tuple[bytes, bytes]:
        offset = address - self._section.address
        if offset in self._labels or offset < 0:
            return self._labels.get(offset, b""), b""
        start = self._named[bisect_right(self._named, offset) - 1]
        name = self._names[start]
        return b"", b" <%b+%#x>" % (name, offset - start) if offset > start else b" <%b>" % name


@cache
def _has_banks(gpu: Target) -> bool:
    return bool(gpu.tables.rows("VGPRBanks"))


def extents_of(open_image: Callable[[], Image], kernels: Sequence[str], demangle: bool) -> list[Extent]:
    """All of an object's code, or that of the kernels which match. They hold nothing large."""
    image = open_image()
    spans = [(each.section, each.start, each.end) for each in image.matching(kernels)] if kernels else []
    spans = spans or [(each, 0, len(each.data)) for each in image.sections if each.is_code and each.data]
    extents, latest = [], None
    heading = f"\n{image.name}:\tfile format elf64-amdgpu\n"
    for section, start, end in spans:
        if section is not latest:
            heading += f"\nDisassembly of section {printable(section.name)}:\n"
        extents.append(
            Extent(partial(_section_listing, open_image, section.index, demangle), start, end, heading)
        )
        heading, latest = "", section
    return extents


@lru_cache(maxsize=1)
def _opened(open_image: Callable[[], Image]) -> tuple[Image, dict[Section, dict[int, list[Symbol]]]]:
    """Only the latest object is kept open, so that a large library takes little memory."""
    image = open_image()
    return image, symbols_by_section(image)


@lru_cache(maxsize=1)
def _section_listing(open_image: Callable[[], Image], index: int, demangle: bool) -> SectionListing:
    image, symbols = _opened(open_image)
    section = image.sections[index]
    here = symbols.get(section, {})
    rename: Callable[[str], str] = str
    if demangle:
        from wavesmith.objects.names import demangle_all

        rename = demangle_all(symbol.name for symbols in here.values() for symbol in symbols).__getitem__
    return SectionListing(section, here, regions_of(image, section, here), rename)


def raw_extent(code: elf.Bytes, gpu: Target) -> Extent:
    """For instructions with no file format around them."""
    section = elf.Section(".text", elf.SHT_PROGBITS, data=code)
    listing = SectionListing(section, {}, [Region(0, len(code), gpu)])
    return Extent(lambda: listing, 0, len(code), "")


def cut_up(extents: list[Extent], size: int) -> list[list[Extent]]:
    """Parts with `size` bytes of code each, in order."""
    parts: list[list[Extent]] = []
    room = 0
    for extent in extents:
        start, heading = extent.start, extent.heading
        while start < extent.end or heading:
            if not room:
                parts.append([])
                room = size
            end = min(extent.end, start + room)
            parts[-1].append(Extent(extent.listing, start, end, heading))
            room -= end - start
            start, heading = end, ""
    return parts


def text_of(extents: list[Extent]) -> Iterator[bytes]:
    for extent in extents:
        yield elf.encode_text(extent.heading)
        yield from extent.listing().text(extent.start, extent.end)
