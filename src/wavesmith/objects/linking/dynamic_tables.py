"""The tables through which a loader finds the symbols and relocations of a loadable code object."""

from __future__ import annotations

from struct import pack

from wavesmith.integers import wrapped
from wavesmith.objects import elf
from wavesmith.objects.elf import Section, Symbol
from wavesmith.objects.elf.writer import StringTable, pack_symbols

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_DT_HASH, _DT_STRTAB, _DT_SYMTAB, _DT_RELA, _DT_RELASZ, _DT_RELAENT, _DT_STRSZ, _DT_SYMENT = range(4, 12)
_DT_GNU_HASH, _DT_RELACOUNT = 0x6FFFFEF5, 0x6FFFFFF9
_DT_ARRAYS = {".init_array": (25, 27), ".fini_array": (26, 28)}
_BLOOM_SHIFT = 26


def can_be_overridden(symbol: Symbol) -> bool:
    """Whether the loader looks the symbol up by name, rather than just adding the load address."""
    return symbol.binding != elf.STB_LOCAL and symbol.visibility == elf.STV_DEFAULT


class DynamicTables:
    """The sections have their sizes at once, and their contents once `fill` knows the addresses."""

    def __init__(self, exported: list[Symbol], load_time: list[tuple[Section, int, Symbol, int]]) -> None:
        self.load_time = load_time
        self.names = StringTable()
        for symbol in exported:
            self.names.add(symbol.name)
        self.symbols, gnu_table = _gnu_table(exported)
        placeholder = bytes(elf.SYMBOL.size * (len(exported) + 1))
        self.table = Section(".dynsym", elf.SHT_DYNSYM, elf.SHF_ALLOC, 8, elf.SYMBOL.size, placeholder)
        self.gnu_hash = Section(".gnu.hash", elf.SHT_GNU_HASH, elf.SHF_ALLOC, 8, 0, gnu_table)
        self.hash = Section(".hash", elf.SHT_HASH, elf.SHF_ALLOC, 4, 4, _sysv_table(self.symbols))
        self.strings = Section(".dynstr", elf.SHT_STRTAB, elf.SHF_ALLOC, data=self.names.data)
        placeholder = bytes(elf.RELOCATION.size * len(load_time))
        self.relocations = Section(
            ".rela.dyn", elf.SHT_RELA, elf.SHF_ALLOC, 8, elf.RELOCATION.size, placeholder
        )
        self.dynamic = Section(".dynamic", elf.SHT_DYNAMIC, elf.SHF_ALLOC | elf.SHF_WRITE, 8, 16)
        self.read_only = [self.table, self.gnu_hash, self.hash, self.strings]
        if load_time:
            self.read_only.append(self.relocations)

    def write_dynamic_section(self, loaded: list[Section]) -> None:
        entries = []
        if self.load_time:
            entries += [_DT_RELA, self.relocations.address, _DT_RELASZ, self.relocations.size]
            entries += [_DT_RELAENT, elf.RELOCATION.size]
            if relative := sum(not can_be_overridden(entry[2]) for entry in self.load_time):
                entries += [_DT_RELACOUNT, relative]
        entries += [_DT_SYMTAB, self.table.address, _DT_SYMENT, elf.SYMBOL.size]
        entries += [_DT_STRTAB, self.strings.address, _DT_STRSZ, self.strings.size]
        entries += [_DT_GNU_HASH, self.gnu_hash.address, _DT_HASH, self.hash.address]
        for section in loaded:
            if section.name in _DT_ARRAYS:
                address_tag, size_tag = _DT_ARRAYS[section.name]
                entries += [address_tag, section.address, size_tag, section.size]
        self.dynamic.data = pack(f"<{len(entries) + 2}Q", *entries, 0, 0)

    def fill(self, loaded: list[Section]) -> None:
        self.write_dynamic_section(loaded)
        self.table.data = pack_symbols(self.symbols, self.names)
        self.table.info = 1
        self.table.link = self.dynamic.link = self.strings.index
        self.gnu_hash.link = self.hash.link = self.relocations.link = self.table.index
        indices = {symbol: index for index, symbol in enumerate(self.symbols, 1)}
        rows = []
        for section, offset, symbol, addend in self.load_time:
            if can_be_overridden(symbol):
                rows.append((section.address + offset, elf.R_ABS64, indices[symbol], addend))
            else:
                rows.append((section.address + offset, elf.R_RELATIVE64, 0, wrapped(symbol.address + addend)))
        rows.sort(key=lambda row: (row[2], row[0]))
        self.relocations.data = b"".join(elf.RELOCATION.pack(*row) for row in rows)


def _gnu_table(symbols: list[Symbol]) -> tuple[list[Symbol], bytes]:
    """`.gnu.hash`, and the order that it needs the symbols in: undefined ones, then the others by bucket."""
    undefined = [symbol for symbol in symbols if not symbol.is_defined]
    defined = [symbol for symbol in symbols if symbol.is_defined]
    hashed = list(zip(_hashes(defined, _gnu_hash, 5381), defined, strict=True))
    buckets = [0] * max(len(hashed) // 4, 1)
    bloom = [0] * (1 << (len(hashed) * 12 // 64).bit_length())
    hashed.sort(key=lambda entry: entry[0] % len(buckets))
    chain: list[int] = []
    for index, (code, _) in enumerate(hashed, len(undefined) + 1):
        bloom[code // 64 % len(bloom)] |= 1 << code % 64 | 1 << (code >> _BLOOM_SHIFT) % 64
        if buckets[code % len(buckets)]:
            chain[-1] &= ~1  # the low bit marks the last symbol of a bucket
        else:
            buckets[code % len(buckets)] = index
        chain.append(code | 1)
    header = (len(buckets), len(undefined) + 1, len(bloom), _BLOOM_SHIFT)
    table = pack(f"<4I{len(bloom)}Q{len(buckets) + len(chain)}I", *header, *bloom, *buckets, *chain)
    return [*undefined, *(symbol for _, symbol in hashed)], table


def _hashes(symbols: list[Symbol], extend: Callable[[int, bytes], int], start: int) -> list[int]:
    """Mangled names are long, and a descriptor's hash goes on from that of its kernel."""
    stems = [symbol.name.removesuffix(".kd") for symbol in symbols]
    known = {stem: extend(start, elf.encode_text(stem)) for stem in set(stems)}
    return [
        extend(known[stem], b".kd" * (stem != each.name)) for stem, each in zip(stems, symbols, strict=True)
    ]


def _gnu_hash(code: int, text: bytes) -> int:
    for byte in text:
        code = (code * 33 + byte) & 0xFFFFFFFF
    return code


def _sysv_table(symbols: list[Symbol]) -> bytes:
    count = len(symbols) + 1
    buckets, chain = [0] * count, [0] * count
    for index, code in enumerate(_hashes(symbols, _sysv_hash, 0), 1):
        bucket = code % count
        chain[index], buckets[bucket] = buckets[bucket], index
    return pack(f"<{2 + 2 * count}I", count, count, *buckets, *chain)


def _sysv_hash(code: int, text: bytes) -> int:
    for byte in text:
        code = (code << 4) + byte
        code = (code ^ code >> 24 & 0xF0) & 0x0FFFFFFF
    return code
