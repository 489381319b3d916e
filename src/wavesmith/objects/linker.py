"""Makes a loadable code object from one module.

Sections get the order and addresses that `ld.lld -shared` gives them. Code that is taken apart and put
together again therefore keeps every PC-relative offset, and with them its exact bytes.
"""

from __future__ import annotations

from wavesmith.diagnostics import AssemblyError, Diagnostic
from wavesmith.objects import elf
from wavesmith.objects.dynamic_tables import DynamicTables, can_be_overridden
from wavesmith.objects.elf import Module, Relocation, Section, Symbol
from wavesmith.objects.elf_writer import (
    StringTable,
    fill_symbol_table,
    number_sections,
    pack_file,
    require_room,
)

_PAGE = 0x1000
_STACK_NOTE = ".note.GNU-stack"
_PT_LOAD, _PT_DYNAMIC, _PT_NOTE, _PT_PHDR, _PT_GNU_STACK, _PT_GNU_RELRO = 1, 2, 4, 6, 0x6474E551, 0x6474E552
_PF_X, _PF_W, _PF_R = 1, 2, 4

# Input sections named `<this>.anything` are gathered into one.
_GATHERED = (".text", ".data.rel.ro", ".data", ".rodata", ".bss", ".init_array", ".fini_array")
_READ_ONLY_AFTER_LOADING = (
    ".data.rel.ro",
    ".init_array",
    ".fini_array",
    ".dynamic",
    ".got",
    ".relro_padding",
)
_READ_ONLY, _CODE, _WRITABLE_CODE, _RELRO, _WRITABLE = range(5)
_SEGMENT_FLAGS = (_PF_R, _PF_R | _PF_X, _PF_R | _PF_W | _PF_X, _PF_R | _PF_W, _PF_R | _PF_W)

_THROUGH_GOT = (elf.R_GOTPCREL, elf.R_GOTPCREL32_LO, elf.R_GOTPCREL32_HI)
_ABSOLUTE_32 = (elf.R_ABS32, elf.R_ABS32_LO, elf.R_ABS32_HI)
_HIGH_HALF = (elf.R_REL32_HI, elf.R_GOTPCREL32_HI)


def link(module: Module) -> bytes:
    """The bytes that the ROCm loader takes. The module is used up."""
    return _Linker(module).link()


class _Linker:
    def __init__(self, module: Module) -> None:
        self.identity = module.identity
        self.problems: list[Diagnostic] = []
        self.symbols = [symbol for symbol in module.symbols if symbol.special != elf.SHN_AMDGPU_LDS]
        self.sections = gather(module)[0]
        self.got = Section(".got", elf.SHT_PROGBITS, elf.SHF_ALLOC | elf.SHF_WRITE, 8)
        self.got_slots: dict[Symbol, int] = {}
        # Addresses that only the loader can know: where each goes, and the symbol and addend it comes from.
        self.load_time: list[tuple[Section, int, Symbol, int]] = []
        self.link_time: list[tuple[Section, Relocation]] = []

    def link(self) -> bytes:
        for symbol in self.symbols:
            if symbol.visibility in (elf.STV_HIDDEN, elf.STV_INTERNAL):
                symbol.binding = elf.STB_LOCAL
        for section in self.sections:
            for relocation in section.relocations:
                self.classify(section, relocation)
        self.stop_on_problems()
        self.got.data = bytes(8 * len(self.got_slots))

        tables = DynamicTables(
            [each for each in self.symbols if each.binding != elf.STB_LOCAL], self.load_time
        )
        padding = Section(".relro_padding", elf.SHT_NOBITS, elf.SHF_ALLOC | elf.SHF_WRITE)
        loaded = [each for each in self.sections if each.flags & elf.SHF_ALLOC]
        tables.write_dynamic_section(loaded)
        loaded = [
            *tables.read_only,
            *loaded,
            tables.dynamic,
            *([self.got] if self.got_slots else []),
            padding,
        ]
        loaded.sort(key=_rank)
        table = Section(".symtab", elf.SHT_SYMTAB, 0, 8, elf.SYMBOL.size)
        section_names, strings = Section(".shstrtab", elf.SHT_STRTAB), Section(".strtab", elf.SHT_STRTAB)
        unloaded = [each for each in self.sections if not each.flags & elf.SHF_ALLOC]
        sections = [*loaded, *unloaded, table, section_names, strings]
        number_sections(sections)
        segments = _lay_out(loaded, tables.dynamic, padding)

        tables.fill(loaded)
        for section, relocation in self.link_time:
            self.apply(section, relocation)
        self.stop_on_problems()
        self.symbols.append(Symbol("_DYNAMIC", tables.dynamic, visibility=elf.STV_HIDDEN))
        fill_symbol_table(table, strings, StringTable(), self.symbols)
        return pack_file(elf.ET_DYN, self.identity, segments, sections, section_names, StringTable())

    def refuse(self, relocation: Relocation, message: str) -> None:
        self.problems.append(relocation.blame(message) if relocation.blame else Diagnostic(message))

    def stop_on_problems(self) -> None:
        if self.problems:
            raise AssemblyError(*self.problems)

    def classify(self, section: Section, relocation: Relocation) -> None:
        symbol, kind = relocation.symbol, relocation.type
        by_loader = kind == elf.R_ABS64 or kind in _THROUGH_GOT
        if kind == elf.R_NONE:
            return
        if kind == elf.R_RELATIVE64 or kind not in elf.RELOCATION_NAMES.values():
            self.refuse(relocation, f"a relocation of type {kind} cannot be linked")
        elif symbol.special == elf.SHN_AMDGPU_LDS:
            cause = "has no address until it is linked: assemble with -c, or give it an offset with `.set`"
            self.refuse(relocation, f"the LDS symbol `{symbol.name}` {cause}")
        elif not symbol.is_defined and not (by_loader and can_be_overridden(symbol)):
            self.refuse(
                relocation, f"`{symbol.name}` is not defined; to leave it to a linker, assemble with -c"
            )
        elif symbol.section and not symbol.section.flags & elf.SHF_ALLOC and section.flags & elf.SHF_ALLOC:
            cause = f'{symbol.section.name} is not loaded: give that section the "a" flag'
            self.refuse(relocation, f"`{symbol.name}` has no address, because {cause}")
        elif not section.flags & elf.SHF_ALLOC or (
            symbol.special == elf.SHN_ABS and kind not in _THROUGH_GOT
        ):
            self.link_time.append((section, relocation))
        elif kind == elf.R_ABS64:
            self.load_time.append((section, relocation.offset, symbol, relocation.addend))
        elif kind in _ABSOLUTE_32:
            cure = f"use `{symbol.name}@rel32@lo` after s_getpc_b64, or `.quad {symbol.name}`"
            self.refuse(relocation, f"a loadable object cannot hold a 32-bit absolute address: {cure}")
        else:
            if kind in _THROUGH_GOT and symbol not in self.got_slots:
                self.got_slots[symbol] = 8 * len(self.got_slots)
                self.load_time.append((self.got, self.got_slots[symbol], symbol, 0))
            self.link_time.append((section, relocation))

    def apply(self, section: Section, relocation: Relocation) -> None:
        symbol, kind = relocation.symbol, relocation.type
        value = relocation.addend
        value += self.got.address + self.got_slots.get(symbol, 0) if kind in _THROUGH_GOT else symbol.address
        if kind != elf.R_ABS64 and kind not in _ABSOLUTE_32:
            value -= section.address + relocation.offset
        size = 8 if kind in (elf.R_ABS64, elf.R_REL64) else 4
        if kind in _HIGH_HALF or kind == elf.R_ABS32_HI:
            value >>= 32
        elif kind == elf.R_REL16:
            try:
                value, size = branch_field(value), 2
            except ValueError as error:
                self.refuse(relocation, str(error))
        assert isinstance(section.data, bytearray)
        store(section.data, relocation.offset, size, value)


def branch_field(distance: int) -> int:
    """What a branch holds to reach `distance` bytes from its own start. ValueError if it cannot."""
    if distance % 4:
        raise ValueError("the branch's target is not on a 4-byte boundary")
    dwords = distance // 4 - 1
    if not -0x8000 <= dwords <= 0x7FFF:
        raise ValueError(f"the target is {dwords:,} dwords away, but a branch reaches -32,768 to 32,767")
    return dwords


def store(data: bytearray, offset: int, size: int, value: int) -> None:
    data[offset : offset + size] = (value & (1 << 8 * size) - 1).to_bytes(size, "little")


def gather(module: Module) -> tuple[list[Section], dict[Section, tuple[Section, int]]]:
    """Join `.text.*` and its kin, and move their symbols and relocations along. Also says where each went."""
    inputs = [
        each for each in module.sections if not (each.flags & elf.SHF_EXCLUDE or each.name == _STACK_NOTE)
    ]
    inputs += _common_section(module.symbols)
    targets = [relocation.symbol for section in inputs for relocation in section.relocations]
    symbols = dict.fromkeys([*module.symbols, *targets])
    require_room(sum(len(each.data) + each.align for each in inputs))
    outputs: dict[str, Section] = {}
    moves: dict[Section, tuple[Section, int]] = {}
    for section in inputs:
        name = next(
            (each for each in _GATHERED if section.name.startswith(f"{each}.") or section.name == each), ""
        )
        name = name or section.name
        if name not in outputs:
            outputs[name] = Section(name, section.type, section.flags, 1, section.entry_size, bytearray())
        output = outputs[name]
        start = _append(output, section)
        moves[section] = (output, start)
        for relocation in section.relocations:
            relocation.offset += start
        output.relocations += section.relocations
    for symbol in symbols:
        if symbol.section in moves:
            symbol.section, start = moves[symbol.section]
            symbol.value += start
        else:
            symbol.section = None
    return list(outputs.values()), moves


def _append(output: Section, section: Section) -> int:
    start = elf.align_up(output.size, section.align)
    output.align = max(output.align, section.align)
    if (output.flags, output.entry_size) != (section.flags, section.entry_size):
        output.flags = (output.flags | section.flags) & ~(elf.SHF_MERGE | elf.SHF_STRINGS)
        output.entry_size = 0
    output.flags &= ~elf.SHF_GROUP
    if output.type == section.type == elf.SHT_NOBITS:
        output.reserved = start + section.size
    else:
        assert isinstance(output.data, bytearray)
        require_room(start + section.size)
        output.data += b"".join((bytes(start - len(output.data)), section.data, bytes(section.reserved)))
        output.reserved = 0
        output.type = section.type if output.type == elf.SHT_NOBITS else output.type
    return start


def _common_section(symbols: list[Symbol]) -> list[Section]:
    """Room for the `.comm` symbols, whose value so far is their alignment."""
    section = Section(".bss", elf.SHT_NOBITS, elf.SHF_ALLOC | elf.SHF_WRITE)
    for symbol in symbols:
        if symbol.special == elf.SHN_COMMON:
            section.align = max(section.align, symbol.value)
            symbol.section, symbol.special = section, elf.SHN_UNDEF
            symbol.value = elf.align_up(section.reserved, symbol.value or 1)
            section.reserved = symbol.value + symbol.size
    return [section] if any(symbol.section is section for symbol in symbols) else []


def _rank(section: Section) -> tuple[int, bool, bool, bool]:
    is_note, is_stored = section.type == elf.SHT_NOTE, section.type != elf.SHT_NOBITS
    return _segment(section), not is_note, not is_stored, section.name == ".got"


def _segment(section: Section) -> int:
    if not section.flags & elf.SHF_WRITE:
        return _CODE if section.is_code else _READ_ONLY
    if section.is_code:
        return _WRITABLE_CODE
    return _RELRO if section.name in _READ_ONLY_AFTER_LOADING else _WRITABLE


def _lay_out(loaded: list[Section], dynamic: Section, padding: Section) -> list[bytes]:
    """Give each section its address and file offset, and describe the segments."""
    runs: dict[int, list[Section]] = {}
    for section in loaded:
        runs.setdefault(_segment(section), []).append(section)
    notes = [section for section in loaded if section.type == elf.SHT_NOTE]
    headers_size = (len(runs) + 4 + bool(notes)) * elf.PROGRAM_HEADER.size
    address = offset = elf.FILE_HEADER.size + headers_size
    loads = []
    for kind, run in runs.items():
        page = max(_PAGE, *(section.align for section in run))
        if kind != _READ_ONLY:
            # A new page, at the place within it where the file has got to, so that the file needs no gap.
            address = elf.align_up(elf.align_up(address, _PAGE) + offset % _PAGE, run[0].align)
            offset += (address - offset) % page
        shift = address - offset
        for section in run:
            section.address = elf.align_up(address, section.align)
            section.offset = section.address - shift
            if section is padding:
                padding.reserved = -section.address % _PAGE
            else:
                address = section.address + section.size
            if section.type != elf.SHT_NOBITS:
                offset = address - shift
        # A run of empty sections has an address, but no segment. lld still leaves room for its header.
        if any(section.size for section in run):
            loads.append(
                _program_header(_PT_LOAD, _SEGMENT_FLAGS[kind], run, page, from_start=kind == _READ_ONLY)
            )
    place = elf.FILE_HEADER.size
    return [
        elf.PROGRAM_HEADER.pack(_PT_PHDR, _PF_R, place, place, place, headers_size, headers_size, 8),
        *loads,
        _program_header(_PT_DYNAMIC, _PF_R | _PF_W, [dynamic], 8),
        _program_header(_PT_GNU_RELRO, _PF_R, runs[_RELRO], 1),
        elf.PROGRAM_HEADER.pack(_PT_GNU_STACK, _PF_R | _PF_W, 0, 0, 0, 0, 0, 0),
        *([_program_header(_PT_NOTE, _PF_R, notes, 4)] if notes else []),
    ]


def _program_header(kind: int, flags: int, run: list[Section], align: int, from_start: bool = False) -> bytes:
    offset, address = (0, 0) if from_start else (run[0].offset, run[0].address)
    ends = [section.address + section.size for section in run if section.type != elf.SHT_NOBITS]
    sizes = (max(ends, default=address) - address, run[-1].address + run[-1].size - address)
    return elf.PROGRAM_HEADER.pack(kind, flags, offset, address, address, *sizes, align)
