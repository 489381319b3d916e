"""Reads an ELF64 file in place. Every offset and size is checked before use, and nothing large is copied."""

from __future__ import annotations

from wavesmith.diagnostics import ObjectError
from wavesmith.integers import align_up
from wavesmith.objects import elf
from wavesmith.objects.elf import Identity, Relocation, Section, Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_LITTLE_ENDIAN_64 = (2, 1)


def cut(data: memoryview, offset: int, size: int, what: str, name: str) -> memoryview:
    """A part of a file, which must lie wholly within it."""
    if offset + size > len(data):
        raise ObjectError(
            f"{name} is cut short or damaged: {what} would end at byte {offset + size:,}, "
            f"but there are only {len(data):,}"
        )
    return data[offset : offset + size]


class ElfFile:
    """The header and sections of any little-endian ELF64 file, for a GPU or a host."""

    def __init__(self, data: memoryview, name: str) -> None:
        self.data = data
        self.name = name
        if data[:4] != elf.MAGIC:
            raise ObjectError(f"{name} is not an ELF file")
        header = elf.FILE_HEADER.unpack(cut(data, 0, elf.FILE_HEADER.size, "the ELF header", name))
        if header[1:3] != _LITTLE_ENDIAN_64:
            raise ObjectError(f"{name} is not a 64-bit little-endian ELF file")
        self.identity = Identity(os_abi=header[4], abi_version=header[5], flags=header[12])
        self.type: int = header[6]
        self.machine: int = header[7]
        # Names may share their ends, but only a hostile file makes many times its own size of them.
        self._room_for_names = 16 * len(data)
        self.sections = self._read_sections(table=header[11], count=header[17], names_index=header[18])
        self._by_name = {section.name: section for section in reversed(self.sections)}
        self._symbol_tables: dict[int, list[Symbol]] = {}

    def damaged(self, cause: str) -> ObjectError:
        return ObjectError(f"{self.name} is damaged: {cause}")

    def _read_sections(self, table: int, count: int, names_index: int) -> list[Section]:
        if not count:
            raise ObjectError(f"{self.name} has no section headers")
        raw = cut(self.data, table, count * elf.SECTION_HEADER.size, "the section table", self.name)
        sections, name_offsets = [], []
        for index, fields in enumerate(elf.SECTION_HEADER.iter_unpack(raw)):
            name_offset, kind, flags, address, offset, size, link, info, align, entry_size = fields
            if align & (align - 1):
                raise self.damaged(f"the alignment of section {index} is no power of two")
            section = Section("", kind, flags, max(align, 1), entry_size)
            section.index, section.address, section.offset = index, address, offset
            section.link, section.info = link, info
            if kind == elf.SHT_NOBITS:
                section.reserved = size
            elif kind:
                section.data = cut(self.data, offset, size, f"section {index}", self.name)
            sections.append(section)
            name_offsets.append(name_offset)
        if sum(len(section.data) for section in sections) > len(self.data):
            raise self.damaged("its sections overlap")
        if names_index >= count:
            raise self.damaged("its section names are missing")
        names = bytes(sections[names_index].data)
        for section, name_offset in zip(sections, name_offsets, strict=True):
            section.name = self._string(names, name_offset)
        return sections

    def _string(self, table: bytes, offset: int) -> str:
        end = table.find(0, offset)
        if end < 0:
            raise self.damaged("a name lies outside its string table")
        self._room_for_names -= end - offset
        if self._room_for_names < 0:
            raise self.damaged("its names overlap")
        return elf.decode_text(table[offset:end])

    def _section_at(self, index: int) -> Section:
        if index >= len(self.sections):
            raise self.damaged(f"it refers to section {index}, but has only {len(self.sections)}")
        return self.sections[index]

    def _records(self, table: Section, size: int) -> elf.Bytes:
        if len(table.data) % size:
            raise self.damaged(f"{table.name} ends in the middle of an entry")
        return table.data

    def section(self, name: str) -> Section | None:
        """The first of that name."""
        return self._by_name.get(name)

    @property
    def symbols(self) -> list[Symbol]:
        """All symbols, or only the dynamic ones of a stripped file."""
        for kind in (elf.SHT_SYMTAB, elf.SHT_DYNSYM):
            for section in self.sections:
                if section.type == kind:
                    return self._symbol_table(section)[1:]
        return []

    def _symbol_table(self, table: Section) -> list[Symbol]:
        if table.index in self._symbol_tables:
            return self._symbol_tables[table.index]
        names = bytes(self._section_at(table.link).data)
        symbols = []
        for name, info, other, index, value, size in elf.SYMBOL.iter_unpack(
            self._records(table, elf.SYMBOL.size)
        ):
            symbol = Symbol(self._string(names, name), None, value, size, info >> 4, info & 15, other & 3)
            if elf.SHN_UNDEF < index < elf.SHN_LORESERVE:
                symbol.section = self._section_at(index)
                if self.type != elf.ET_REL:
                    symbol.value -= symbol.section.address
            else:
                symbol.special = index
            symbols.append(symbol)
        self._symbol_tables[table.index] = symbols
        return symbols

    def section_holding(self, address: int) -> Section | None:
        """The loaded section with this address in it or, failing that, just at its end."""
        loaded = [section for section in self.sections if section.flags & elf.SHF_ALLOC]
        inside = (each for each in loaded if 0 <= address - each.address < each.size)
        return next(inside, None) or next(
            (each for each in loaded if address == each.address + each.size), None
        )

    def relocations(self) -> Iterator[tuple[Section, Relocation]]:
        """What a linker or the loader still has to fill in, each with the section that it changes."""
        for table in self.sections:
            # Tables that a link has already applied may be kept in its output, unloaded.
            if table.type != elf.SHT_RELA or not (self.type == elf.ET_REL or table.flags & elf.SHF_ALLOC):
                continue
            symbols = self._symbol_table(self._section_at(table.link))
            for offset, kind, index, addend in elf.RELOCATION.iter_unpack(
                self._records(table, elf.RELOCATION.size)
            ):
                if self.type == elf.ET_REL:
                    section: Section | None = self._section_at(table.info)
                elif section := self.section_holding(offset):
                    offset -= section.address
                if section is None or offset >= section.size or index >= len(symbols):
                    raise self.damaged(f"a relocation in {table.name} points outside the file")
                yield section, Relocation(offset, kind, symbols[index], addend)

    def group_members(self) -> Iterator[tuple[Section, tuple[Symbol, bool]]]:
        for group in self.sections:
            if group.type == elf.SHT_GROUP and group.data:
                flags, *members = memoryview(self._records(group, 4)).cast("I")
                symbols = self._symbol_table(self._section_at(group.link))
                if group.info >= len(symbols):
                    raise self.damaged("a group of sections has no symbol")
                yield from ((self._section_at(each), (symbols[group.info], bool(flags))) for each in members)

    def notes(self, section: Section) -> Iterator[tuple[str, int, bytes]]:
        """The owner, type and contents of each note in a section."""
        data, position = memoryview(section.data), 0
        while position < len(data):
            header = cut(data, position, elf.NOTE_HEADER.size, "a note", self.name)
            name_size, size, kind = elf.NOTE_HEADER.unpack(header)
            position += len(header)
            owner = elf.decode_text(cut(data, position, name_size, "a note", self.name)).rstrip("\0")
            position = align_up(position + name_size, 4)
            yield owner, kind, bytes(cut(data, position, size, "a note", self.name))
            position = align_up(position + size, 4)
