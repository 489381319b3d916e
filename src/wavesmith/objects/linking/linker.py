"""Makes a loadable code object from one module, with the relocations that `ld.lld -shared` leaves."""

from __future__ import annotations

from wavesmith.diagnostics import AssemblyError, Diagnostic
from wavesmith.objects import elf
from wavesmith.objects.elf import Module, Relocation, Section, Symbol
from wavesmith.objects.elf.writer import (
    StringTable,
    fill_symbol_table,
    number_sections,
    pack_file,
)
from wavesmith.objects.linking.dynamic_tables import DynamicTables, can_be_overridden
from wavesmith.objects.linking.gathering import gather
from wavesmith.objects.linking.layout import lay_out, rank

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
        loaded.sort(key=rank)
        table = Section(".symtab", elf.SHT_SYMTAB, 0, 8, elf.SYMBOL.size)
        section_names, strings = Section(".shstrtab", elf.SHT_STRTAB), Section(".strtab", elf.SHT_STRTAB)
        unloaded = [each for each in self.sections if not each.flags & elf.SHF_ALLOC]
        sections = [*loaded, *unloaded, table, section_names, strings]
        number_sections(sections)
        segments = lay_out(loaded, tables.dynamic, padding)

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
        elif relocation.offset + elf.relocation_size(kind) > len(section.data):
            self.refuse(relocation, f"a relocation lies beyond the contents of {section.name}")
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
        if kind in _HIGH_HALF or kind == elf.R_ABS32_HI:
            value >>= 32
        elif kind == elf.R_REL16:
            try:
                value = branch_field(value)
            except ValueError as error:
                self.refuse(relocation, str(error))
        assert isinstance(section.data, bytearray)
        store(section.data, relocation.offset, elf.relocation_size(kind), value)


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
