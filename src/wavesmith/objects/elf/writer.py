"""Writes ELF files: the tables that both kinds need, and a module as a relocatable object."""

from __future__ import annotations

from wavesmith.diagnostics import ObjectError
from wavesmith.integers import align_up
from wavesmith.objects import elf
from wavesmith.objects.elf import Identity, Module, Relocation, Section, Symbol

_ALL_BITS = (1 << 64) - 1
_GRP_COMDAT = 1
LARGEST_FILE = 1 << 29


def require_room(size: int) -> None:
    """For before padding is made, which alignment and reserved space can ask for without limit."""
    if size > LARGEST_FILE:
        raise ObjectError(f"the code object would take {size:,} bytes; the limit is {LARGEST_FILE >> 20} MiB")


class StringTable:
    __slots__ = ("data", "offsets")

    def __init__(self) -> None:
        self.data = bytearray(1)
        self.offsets = {"": 0}

    def add(self, text: str) -> int:
        offset = self.offsets.get(text)
        if offset is None:
            offset = self.offsets[text] = len(self.data)
            self.data += elf.encode_text(text) + b"\0"
        return offset


def number_sections(sections: list[Section]) -> None:
    if len(sections) >= elf.SHN_LORESERVE:
        raise ObjectError(f"a code object may have at most {elf.SHN_LORESERVE - 1:,} sections")
    for index, section in enumerate(sections, 1):
        section.index = index


def pack_symbols(symbols: list[Symbol], names: StringTable) -> bytes:
    pack = elf.SYMBOL.pack
    return bytes(elf.SYMBOL.size) + b"".join(
        pack(
            names.add(symbol.name),
            symbol.binding << 4 | symbol.type,
            symbol.visibility,
            symbol.section.index if symbol.section else symbol.special,
            symbol.address & _ALL_BITS,
            symbol.size & _ALL_BITS,
        )
        for symbol in symbols
    )


def fill_symbol_table(
    table: Section, strings: Section, names: StringTable, symbols: list[Symbol]
) -> dict[Symbol, int]:
    """Write the symbols, local ones first as the format demands, and give each one's index."""
    ordered = [symbol for symbol in symbols if symbol.binding == elf.STB_LOCAL]
    table.link, table.info = strings.index, len(ordered) + 1
    ordered += [symbol for symbol in symbols if symbol.binding != elf.STB_LOCAL]
    table.data = pack_symbols(ordered, names)
    strings.data = names.data
    return {symbol: index for index, symbol in enumerate(ordered, 1)}


def pack_file(
    kind: int,
    identity: Identity,
    segments: list[bytes],
    sections: list[Section],
    strings: Section,
    names: StringTable,
) -> bytes:
    """The whole file. Sections with no offset yet follow the others, and `strings` gets their names."""
    name_offsets = [names.add(section.name) for section in sections]
    strings.data = names.data
    image = bytearray(elf.FILE_HEADER.size) + b"".join(segments)
    headers = [bytes(elf.SECTION_HEADER.size)]
    for section, name in zip(sections, name_offsets, strict=True):
        section.offset = section.offset or align_up(len(image), section.align)
        require_room(section.offset + len(section.data))
        if section.data:
            image += bytes(section.offset - len(image))
            image += section.data
        place = (section.address, section.offset, section.size)
        details = (section.link, section.info, section.align, section.entry_size)
        headers.append(elf.SECTION_HEADER.pack(name, section.type, section.flags, *place, *details))
    end = align_up(max(len(image), *(section.offset for section in sections)), 8)
    image += bytes(end - len(image))
    start = (elf.MAGIC, 2, 1, 1, identity.os_abi, identity.abi_version, kind, elf.EM_AMDGPU, 1, 0)
    offsets = (elf.FILE_HEADER.size if segments else 0, end)
    program = (elf.PROGRAM_HEADER.size if segments else 0, len(segments))
    tables = (*program, elf.SECTION_HEADER.size, len(headers), strings.index)
    elf.FILE_HEADER.pack_into(image, 0, *start, *offsets, identity.flags, elf.FILE_HEADER.size, *tables)
    return b"".join((image, *headers))


def write_relocatable(module: Module) -> bytes:
    strings = Section(".strtab", elf.SHT_STRTAB)
    table = Section(".symtab", elf.SHT_SYMTAB, 0, 8, elf.SYMBOL.size)
    sections = [strings]
    groups: dict[str, tuple[Section, list[Section]]] = {}
    relocation_tables: dict[Section, Section] = {}
    for section in module.sections:
        members = [section]
        if section.relocations:
            flags = elf.SHF_INFO_LINK | section.flags & elf.SHF_GROUP
            members.append(Section(f".rela{section.name}", elf.SHT_RELA, flags, 8, elf.RELOCATION.size))
            relocation_tables[section] = members[1]
        if section.group:
            if section.group not in groups:
                groups[section.group] = (Section(".group", elf.SHT_GROUP, 0, 4, 4), [])
                sections.append(groups[section.group][0])
            groups[section.group][1].extend(members)
        sections += members
    sections.append(table)
    number_sections(sections)

    section_symbols: dict[Section, Symbol] = {}
    entries = {
        section: [(each, *_target(each, section_symbols)) for each in section.relocations]
        for section in relocation_tables
    }
    symbols = _all_symbols(
        module, section_symbols, [target for rows in entries.values() for _, target, _ in rows]
    )
    by_name = {symbol.name: symbol for symbol in symbols}
    for name, (group, _) in groups.items():
        if name not in by_name:
            by_name[name] = Symbol(name, group)
            symbols.append(by_name[name])
    names = StringTable()
    indices = fill_symbol_table(table, strings, names, symbols)

    for section, relocations in relocation_tables.items():
        relocations.link, relocations.info = table.index, section.index
        relocations.data = b"".join(
            elf.RELOCATION.pack(each.offset, each.type, indices.get(target, 0), addend)
            for each, target, addend in entries[section]
        )
    for name, (group, members) in groups.items():
        group.link, group.info = table.index, indices[by_name[name]]
        words = [_GRP_COMDAT if members[0].comdat else 0, *(member.index for member in members)]
        group.data = b"".join(word.to_bytes(4, "little") for word in words)
    return pack_file(elf.ET_REL, module.identity, [], sections, strings, names)


def _target(relocation: Relocation, section_symbols: dict[Section, Symbol]) -> tuple[Symbol, int]:
    """A local symbol is replaced by its section, unless a linker may move it within a merged one."""
    symbol, section = relocation.symbol, relocation.symbol.section
    if (
        section is None
        or symbol.binding != elf.STB_LOCAL
        or (section.flags & elf.SHF_MERGE and relocation.addend)
    ):
        return symbol, relocation.addend
    if section not in section_symbols:
        section_symbols[section] = Symbol("", section, type=elf.STT_SECTION)
    return section_symbols[section], (relocation.addend + symbol.value + (1 << 63) & _ALL_BITS) - (1 << 63)


def _all_symbols(
    module: Module, section_symbols: dict[Section, Symbol], targets: list[Symbol]
) -> list[Symbol]:
    targets = [symbol for symbol in targets if symbol is not elf.NO_SYMBOL]
    return list(dict.fromkeys([*section_symbols.values(), *module.symbols, *targets]))
