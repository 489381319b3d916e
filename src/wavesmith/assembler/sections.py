"""The sections of the file that is being assembled, and which of them is being written."""

from __future__ import annotations

from wavesmith.assembler.places import Fatal, Problem
from wavesmith.objects import elf
from wavesmith.objects.elf import Section

LARGEST_CONTENTS = 1 << 28

_WRITABLE = elf.SHF_ALLOC | elf.SHF_WRITE
# What a section is if its name is one of these, alone or before a dot.
_CONVENTIONS = {
    ".text": (elf.SHT_PROGBITS, elf.SHF_ALLOC | elf.SHF_EXECINSTR),
    ".rodata": (elf.SHT_PROGBITS, elf.SHF_ALLOC),
    ".data": (elf.SHT_PROGBITS, _WRITABLE),
    ".bss": (elf.SHT_NOBITS, _WRITABLE),
    ".init_array": (elf.SHT_INIT_ARRAY, _WRITABLE),
    ".fini_array": (elf.SHT_FINI_ARRAY, _WRITABLE),
    ".note": (elf.SHT_NOTE, 0),
}


def new_section(name: str) -> Section:
    """With the type and flags that it has by its name."""
    stem = ".".join(name.split(".")[:2])
    return Section(name, *_CONVENTIONS.get(stem, (elf.SHT_PROGBITS, 0)), data=bytearray())


class Sections:
    """`data` is the contents of the `current` section."""

    def __init__(self) -> None:
        # By name, group and `unique` number.
        self.all: dict[tuple[str, str, int | None], Section] = {}
        self.stack: list[tuple[Section, Section | None]] = []
        self.previous: Section | None = None
        self.current = self.get(".text")
        self.current.align = 4
        self.data = contents(self.current)
        self._filled = 0

    def get(self, name: str) -> Section:
        key = (name, "", None)
        if key not in self.all:
            self.all[key] = new_section(name)
        return self.all[key]

    def switch(self, section: Section) -> None:
        self.previous, self.current = self.current, section
        self.data = contents(section)

    def fill(self, pattern: bytes, count: int) -> None:
        size = len(pattern) * count
        if self.current.type == elf.SHT_NOBITS and not pattern.strip(b"\0"):
            reserve(self.current, size)
        elif self._filled + size > LARGEST_CONTENTS:
            raise Fatal(
                f"this would add {size:,} bytes, and a file may hold at most {LARGEST_CONTENTS >> 20} MiB"
            )
        elif size:
            self._filled += size
            self.data += pattern * count


def reserve(section: Section, size: int) -> None:
    if section.size + size > elf.LARGEST_RESERVATION:
        raise Problem(f"a section may reserve at most {elf.LARGEST_RESERVATION >> 40} TiB")
    section.reserved += size


def contents(section: Section) -> bytearray:
    assert isinstance(section.data, bytearray)
    return section.data
