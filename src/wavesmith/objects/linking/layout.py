"""Gives loaded sections the order, addresses and segments that `ld.lld -shared` gives them.

Code that is taken apart and put together again therefore keeps every PC-relative offset, and with them its
exact bytes.
"""

from __future__ import annotations

from wavesmith.integers import align_up
from wavesmith.objects import elf
from wavesmith.objects.elf import Section

_PAGE = 0x1000
_PT_LOAD, _PT_DYNAMIC, _PT_NOTE, _PT_PHDR, _PT_GNU_STACK, _PT_GNU_RELRO = 1, 2, 4, 6, 0x6474E551, 0x6474E552
_PF_X, _PF_W, _PF_R = 1, 2, 4
_FIXED_BY_LOADER = (".data.rel.ro", ".init_array", ".fini_array", ".dynamic", ".got", ".relro_padding")
_READ_ONLY, _CODE, _WRITABLE_CODE, _RELRO, _WRITABLE = range(5)
_SEGMENT_FLAGS = (_PF_R, _PF_R | _PF_X, _PF_R | _PF_W | _PF_X, _PF_R | _PF_W, _PF_R | _PF_W)


def rank(section: Section) -> tuple[int, bool, bool, bool]:
    is_note, is_stored = section.type == elf.SHT_NOTE, section.type != elf.SHT_NOBITS
    return _segment(section), not is_note, not is_stored, section.name == ".got"


def _segment(section: Section) -> int:
    if not section.flags & elf.SHF_WRITE:
        return _CODE if section.is_code else _READ_ONLY
    if section.is_code:
        return _WRITABLE_CODE
    return _RELRO if section.name in _FIXED_BY_LOADER else _WRITABLE


def lay_out(loaded: list[Section], dynamic: Section, padding: Section) -> list[bytes]:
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
            address = align_up(align_up(address, _PAGE) + offset % _PAGE, run[0].align)
            offset += (address - offset) % page
        shift = address - offset
        for section in run:
            section.address = align_up(address, section.align)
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
