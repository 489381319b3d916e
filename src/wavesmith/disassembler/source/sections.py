"""One section as source: its directive, and its statements with the symbols and alignment between them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise
from operator import attrgetter

from wavesmith.diagnostics import ObjectError
from wavesmith.disassembler.regions import Region, regions_of
from wavesmith.disassembler.source import data
from wavesmith.disassembler.source.code import Code
from wavesmith.disassembler.source.labels import plus
from wavesmith.disassembler.source.outline import Outline
from wavesmith.objects import descriptor, elf
from wavesmith.objects.descriptor import ENTRY_ALIGNMENT
from wavesmith.objects.resources import idioms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import TypeVar

    from wavesmith.disassembler.source.labels import Labels
    from wavesmith.disassembler.source.statements import Mark
    from wavesmith.objects.elf import Relocation, Section
    from wavesmith.objects.image import Image
    from wavesmith.objects.kernels import KernelEntry

    Placed = TypeVar("Placed", Mark, Relocation)

_offset = attrgetter("offset")
_TYPE_NAMES = {number: name for name, number in elf.SECTION_TYPES.items()}


class Mode:
    """The wave size that the assembler will have in force at this point of the source."""

    def __init__(self, wave_size: int) -> None:
        self.wave_size = wave_size

    def change(self, wave_size: int) -> str:
        old, self.wave_size = self.wave_size, wave_size
        return f"\t.wavesmith_wave_size {wave_size}\n" if wave_size != old else ""


class SectionSource:
    """Only what has been read is written. Code is read a function at a time, and data all at once."""

    def __init__(
        self, image: Image, section: Section, labels: Labels, chosen: Collection[KernelEntry]
    ) -> None:
        self._image = image
        self._section = section
        self._labels = labels
        self._outline = outline = Outline(image, section, labels, chosen)
        self._relocations = sorted(image.relocations_in.get(section, ()), key=_offset)
        if section.is_code and section.data:
            self._regions = regions_of(image, section, outline.symbols)
        else:
            edges = {0, section.size, *outline.described, *(at + descriptor.SIZE for at in outline.described)}
            self._regions = [Region(start, end, None) for start, end in pairwise(sorted(edges))]
        self._starts = [region.start for region in self._regions]
        self._functions = sorted(outline.function_bounds)
        self.code: dict[Region, Code] = {}
        # For a region of data, the offset, size and text of each statement that is more than numbers.
        self._data: dict[Region, list[tuple[int, int, str]]] = {}
        self._has_read: set[int] = set()

    @property
    def is_used(self) -> bool:
        return bool(self.code or self._data or self._has_read)

    def read_all(self) -> None:
        for region in self._regions:
            self._read(region)

    def read_descriptors(self) -> None:
        for offset, kernel in self._outline.described.items():
            if kernel in self._outline.chosen:
                self._read(self._regions[bisect_right(self._starts, offset) - 1])

    def read_around(self, offset: int) -> None:
        """All that code which refers to `offset` may use."""
        start, end = 0, self._section.size
        if self._section.is_code and end:
            index = bisect_right(self._functions, min(max(offset, 0), end - 1))
            start, end = self._functions[index - 1 : index + 1]
        if start not in self._has_read:
            self._has_read.add(start)
            for region in self._regions[bisect_left(self._starts, start) : bisect_left(self._starts, end)]:
                if region.start not in self._outline.described:
                    self._read(region)

    def _read(self, region: Region) -> None:
        section, labels = self._section, self._labels
        relocations = _within(region, self._relocations)
        if region.gpu:
            self.code[region] = Code(section, region.start, region.end, region.gpu, labels, relocations)
            return
        given = self._data[region] = []
        if kernel := self._outline.described.get(region.start):
            given.append(self._descriptor(kernel))
            relocations = [
                each for each in relocations if each.offset != region.start + descriptor.ENTRY_OFFSET
            ]
        given += [(each.offset, *data.address_statement(section, each, labels)) for each in relocations]

    def _descriptor(self, kernel: KernelEntry) -> tuple[int, int, str]:
        labels, start = self._labels, kernel.symbol.value
        if kernel.section not in labels.symbols:
            raise self._image.damaged(f"the descriptor `{kernel.symbol.name}` points outside the code")
        if function := self._outline.block_symbol(kernel):
            # The block gives the descriptor the function's binding and visibility.
            return start, descriptor.SIZE, data.descriptor_text(kernel, labels.name(function))
        entry = labels.label(kernel.section, kernel.start)
        return start + descriptor.ENTRY_OFFSET, 8, f"\t.quad {entry}@rel64-.{plus(descriptor.ENTRY_OFFSET)}\n"

    def heading(self) -> str:
        section = self._section
        if not re.fullmatch(r'[^"\\,]+', section.name) or not section.name.isprintable():
            raise ObjectError(f"{self._image.name} has a section that source cannot spell: {section.name!r}")
        name = section.name if re.fullmatch(r"(?a)[\w.$]+", section.name) else f'"{section.name}"'
        group = self._image.groups.get(section)
        flags = section.flags if group else section.flags & ~elf.SHF_GROUP
        letters = "".join(letter for letter, flag in elf.SECTION_FLAGS.items() if flags & flag)
        parts = [name, f'"{letters}"', f"@{_TYPE_NAMES[section.type]}"]
        parts += [str(section.entry_size)] if flags & elf.SHF_MERGE else []
        parts += [self._labels.name(group[0]), *["comdat"] * group[1]] if group else []
        if not group and self._image.section(section.name) is not section:
            parts += ["unique", str(section.index)]
        line = ".text" if parts == [".text", '"ax"', "@progbits"] else f".section {','.join(parts)}"
        return f"\n\t{line}\n" + (
            f"\t.p2align {section.align.bit_length() - 1}\n" if section.align > 1 else ""
        )

    def text(self, mode: Mode) -> Iterator[str]:
        section, marks = self._section, self._outline.marks(self._is_written)
        for region in self._regions:
            here = _within(region, marks)
            if region in self.code and region.gpu:
                code = self.code[region]
                padding = self._padding(code, region, here[-1].offset if here else region.start)
                yield mode.change(region.gpu.wave_size) + code.text(here, padding)
            elif region in self._data:
                cuts = (mark.offset for mark in here)
                statements = data.data_statements(section, region.start, region.end, self._data[region], cuts)
                yield statements.text(here)
            else:
                # What ends or is pointed to where this region starts still needs its label.
                yield "".join(mark.text for mark in here)
                if not section.is_code and self._has_read and section.align > descriptor.SIZE:
                    yield f"\t.zero {region.end - region.start}\n"
        yield "".join(mark.text for mark in marks if mark.offset >= section.size)

    def _padding(self, code: Code, region: Region, last_mark: int) -> str:
        """Takes the filler off the end of some code, and gives directives for it that suit any length."""
        gpu, contents, outline = self._image.gpu, self._section.data, self._outline
        no_op, *fillers = map(gpu.encode, idioms(gpu, "padding") + idioms(gpu, "filler"))
        is_aligned = region.end in outline.entries and outline.alignment(region.end) == ENTRY_ALIGNMENT
        if not is_aligned and region.end not in outline.function_bounds:
            return ""
        end = code.trailing_run(contents, {bytes(4), no_op, *fillers}, last_mark)
        gap, dword = region.end - end, bytes(contents[region.end - 4 : region.end])
        value = int.from_bytes(dword, "little")
        count = (gap - gap % ENTRY_ALIGNMENT * is_aligned) // 4
        lines = f"\t.fill {count}, 4, {value:#x}\n" if count else ""
        if is_aligned and gap and dword != no_op:
            lines += f"\t.p2alignl {ENTRY_ALIGNMENT.bit_length() - 1}, {value:#x}\n"
        return lines

    def _is_written(self, offset: int) -> bool:
        region = self._regions[bisect_right(self._starts, offset) - 1] if self._regions else None
        return region is None or region in self.code or region in self._data


def _within(region: Region, ordered: list[Placed]) -> list[Placed]:
    first, end = (bisect_left(ordered, offset, key=_offset) for offset in (region.start, region.end))
    return ordered[first:end]
