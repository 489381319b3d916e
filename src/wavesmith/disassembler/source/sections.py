"""One section as source: its directive, and its statements with the symbols and alignment between them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

from wavesmith.diagnostics import ObjectError
from wavesmith.disassembler.regions import Region, regions_of
from wavesmith.disassembler.source import data
from wavesmith.disassembler.source.code import Code
from wavesmith.disassembler.source.labels import plus
from wavesmith.objects import descriptor, elf
from wavesmith.objects.descriptor import ENTRY_ALIGNMENT
from wavesmith.objects.names import demangle, demangle_all
from wavesmith.objects.resources import idioms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.disassembler.source.labels import Labels
    from wavesmith.objects.elf import Section, Symbol
    from wavesmith.objects.image import Image
    from wavesmith.objects.kernels import KernelEntry

_MOST_DATA_ALIGNMENT = 16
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

    def __init__(self, image: Image, section: Section, labels: Labels, kernels: list[KernelEntry]) -> None:
        self._image = image
        self._section = section
        self._labels = labels
        self._symbols = labels.symbols[section]
        self._kernels = kernels
        self._relocations = sorted(image.relocations_in.get(section, ()), key=lambda each: each.offset)
        self._described = {
            each.symbol.value: each for each in image.kernel_entries if each.symbol.section is section
        }
        self._entries = {each.start: each for each in image.kernel_entries if each.section is section}
        if section.is_code and section.data:
            self._regions = regions_of(image, section, self._symbols)
        else:
            starts = sorted(
                {0, *self._described, *(at + descriptor.SIZE for at in self._described)} - {section.size}
            )
            ends = [*starts[1:], section.size] if starts else []
            self._regions = [Region(start, end, [], None) for start, end in zip(starts, ends, strict=True)]
        self._starts = [region.start for region in self._regions]
        typed = (at for at, here in self._symbols.items() if any(each.type for each in here))
        self._functions = sorted({0, *self._entries, *typed, section.size})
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
        for kernel in self._kernels:
            if kernel.symbol.section is self._section:
                self._read(self._regions[bisect_right(self._starts, kernel.symbol.value) - 1])

    def read_around(self, offset: int) -> None:
        """All that code which refers to `offset` may use."""
        start, end = 0, self._section.size
        if self._section.is_code and end:
            index = bisect_right(self._functions, min(max(offset, 0), end - 1))
            start, end = self._functions[index - 1 : index + 1]
        if start not in self._has_read:
            self._has_read.add(start)
            for region in self._regions[bisect_left(self._starts, start) : bisect_left(self._starts, end)]:
                if region.start not in self._described:
                    self._read(region)

    def _read(self, region: Region) -> None:
        section, labels = self._section, self._labels
        first, last = (
            bisect_left(self._relocations, at, key=lambda each: each.offset)
            for at in (region.start, region.end)
        )
        relocations = self._relocations[first:last]
        if region.gpu:
            self.code[region] = Code(section, region.start, region.end, region.gpu, labels, relocations)
            return
        given = self._data[region] = []
        if kernel := self._described.get(region.start):
            given.append(self._descriptor(kernel))
            relocations = [
                each for each in relocations if each.offset != region.start + descriptor.ENTRY_OFFSET
            ]
        given += [(each.offset, *data.address_statement(section, each, labels)) for each in relocations]

    def _function_of(self, kernel: KernelEntry) -> Symbol | None:
        here = self._labels.symbols.get(kernel.section, {}).get(kernel.start, ())
        return next((symbol for symbol in here if symbol.name == kernel.name), None)

    def _is_block(self, kernel: KernelEntry) -> bool:
        """Whether `.amdhsa_kernel` gives this descriptor. It needs the code to have the kernel's name."""
        return self._function_of(kernel) is not None and self._image.version is not None

    def _descriptor(self, kernel: KernelEntry) -> tuple[int, int, str]:
        labels, start = self._labels, kernel.symbol.value
        if kernel.section not in labels.symbols:
            raise self._image.damaged(f"the descriptor `{kernel.symbol.name}` points outside the code")
        if self._is_block(kernel) and (function := self._function_of(kernel)):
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
        section = self._section
        marks = self._marks()
        offsets = [mark[0] for mark in marks]
        for region in self._regions:
            here = marks[bisect_left(offsets, region.start) : bisect_left(offsets, region.end)]
            if region in self.code and region.gpu:
                code = self.code[region]
                padding = self._padding(code, region, here[-1][0] if here else region.start)
                yield mode.change(region.gpu.wave_size) + code.text(here, padding)
            elif region in self._data:
                cuts = (mark[0] for mark in here)
                yield data.data_statements(section, region.start, region.end, self._data[region], cuts).text(
                    here
                )
            else:
                # What ends or is pointed to where this region starts still needs its label.
                yield "".join(mark[1] for mark in here)
                if not section.is_code and self._has_read and section.align > descriptor.SIZE:
                    yield f"\t.zero {region.end - region.start}\n"
        yield "".join(mark[1] for mark in marks[bisect_left(offsets, section.size) :])

    def _padding(self, code: Code, region: Region, last_mark: int) -> str:
        """Takes the filler off the end of some code, and gives directives for it that suit any length."""
        gpu, contents = self._image.gpu, self._section.data
        no_op, *fillers = map(gpu.encode, idioms(gpu, "padding") + idioms(gpu, "filler"))
        is_aligned = region.end in self._entries and self._alignment(region.end) == ENTRY_ALIGNMENT
        if not is_aligned and region.end not in self._functions:
            return ""
        end = code.trailing_run(contents, {bytes(4), no_op, *fillers}, last_mark)
        gap, dword = region.end - end, bytes(contents[region.end - 4 : region.end])
        value = int.from_bytes(dword, "little")
        count = (gap - gap % ENTRY_ALIGNMENT * is_aligned) // 4
        lines = f"\t.fill {count}, 4, {value:#x}\n" if count else ""
        if is_aligned and gap and dword != no_op:
            lines += f"\t.p2alignl {ENTRY_ALIGNMENT.bit_length() - 1}, {value:#x}\n"
        return lines

    def _alignment(self, offset: int) -> int:
        """What a symbol here should keep, whatever is added before it."""
        if offset in self._entries:
            wanted = ENTRY_ALIGNMENT
        elif offset in self._described:
            wanted = descriptor.SIZE
        else:
            is_object = any(symbol.type == elf.STT_OBJECT for symbol in self._symbols.get(offset, ()))
            wanted = _MOST_DATA_ALIGNMENT if is_object else 1
        return min(wanted, self._section.align, offset & -offset or 1)

    def _is_written(self, offset: int) -> bool:
        region = self._regions[bisect_right(self._starts, offset) - 1] if self._regions else None
        return region is None or region in self.code or region in self._data

    def _marks(self) -> list[tuple[int, str, str]]:
        """In order. At one offset: where symbols end, alignment, the symbols that start, generated labels."""
        labels, section = self._labels, self._section
        marks: list[tuple[int, int, str, str]] = []
        written = {offset: here for offset, here in self._symbols.items() if self._is_written(offset)}
        demangle_all(symbol.name for here in written.values() for symbol in here if symbol.type)
        for offset, here in written.items():
            if (alignment := self._alignment(offset)) > 1:
                marks.append((offset, 1, f"\t.p2align {alignment.bit_length() - 1}\n", ""))
            for symbol in here:
                marks += self._symbol_marks(symbol)
        marks += [
            (at, 3, f"{name}:\n", f"\t.set {name}, \0\n") for at, name in labels.wanted[section].items()
        ]
        return [
            (offset, text, inside) for offset, _, text, inside in sorted(marks, key=lambda mark: mark[:2])
        ]

    def _symbol_marks(self, symbol: Symbol) -> Iterator[tuple[int, int, str, str]]:
        labels, offset = self._labels, symbol.value
        name = labels.name(symbol)
        described, entered = self._described.get(offset), self._entries.get(offset)
        if described and described.symbol is symbol and self._is_block(described):
            yield offset, 2, "\n", ""
            return
        # A kernel becomes protected by itself; saying so first would pass that on to its descriptor.
        is_implied = entered and symbol.visibility == elf.STV_PROTECTED and not entered.symbol.visibility
        is_implied = is_implied and entered in self._kernels and self._function_of(entered) is symbol
        lines = labels.attributes(symbol, with_visibility=not is_implied)
        if symbol.type:
            lines = f"\n{_demangled_comment(symbol)}{lines}"
        yield offset, 2, f"{lines}{name}:\n", f"{lines}\t.set {name}, \0\n"
        end = offset + symbol.size
        if offset < end <= self._section.size:
            yield end, 0, f"\t.size {name}, .-{name}\n", f"\t.size {name}, \0-{name}\n"
        elif symbol.size:
            line = f"\t.size {name}, {symbol.size}\n"
            yield offset, 2, line, line


def _demangled_comment(symbol: Symbol) -> str:
    readable = demangle(symbol.name)
    return f"; {readable}\n" if symbol.name.startswith("_Z") and readable.isprintable() else ""
