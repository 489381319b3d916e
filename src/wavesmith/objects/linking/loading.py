"""A code object as it lies in a GPU's memory, once the loader has placed it and applied its relocations."""

from __future__ import annotations

from wavesmith.diagnostics import AssemblyError, ObjectError
from wavesmith.objects import elf
from wavesmith.objects.elf.reader import ElfFile
from wavesmith.objects.linking.linker import link, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_LARGEST_MEMORY = 4 << 30
# The types that the ROCm loader applies.
_APPLIED = (elf.R_ABS32_LO, elf.R_ABS32_HI, elf.R_ABS32, elf.R_ABS64, elf.R_RELATIVE64)


def load_memory(file: ElfFile, base: int, externals: Mapping[str, int]) -> bytearray:
    """Byte `n` of the result lies at `base + n`. `externals` gives the addresses of undefined symbols."""
    if file.type == elf.ET_REL:
        raise ObjectError(f"{file.name} is relocatable, and must be linked before it is loaded")
    loaded = [section for section in file.sections if section.flags & elf.SHF_ALLOC]
    size = max((section.address + section.size for section in loaded), default=0)
    if size > _LARGEST_MEMORY:
        raise ObjectError(f"{file.name} would take {size:,} bytes; the limit is {_LARGEST_MEMORY >> 30} GiB")
    try:
        memory = bytearray(size)
    except MemoryError:
        raise ObjectError(f"{file.name} would take {size:,} bytes: out of memory") from None
    for section in loaded:
        memory[section.address : section.address + len(section.data)] = section.data
    for section, relocation in file.relocations():
        if relocation.type not in _APPLIED:
            raise file.damaged(f"the loader cannot apply a relocation of type {relocation.type}")
        symbol, width = relocation.symbol, elf.relocation_size(relocation.type)
        if relocation.offset + width > section.size:
            raise file.damaged(f"a relocation runs past the end of {section.name}")
        if relocation.type == elf.R_RELATIVE64 or symbol.section:
            address = base + symbol.address
        elif symbol.is_defined or symbol.name in externals or symbol.binding == elf.STB_WEAK:
            address = symbol.value if symbol.is_defined else externals.get(symbol.name, 0)
        else:
            raise ObjectError(f"{file.name} needs the symbol `{symbol.name}`, which it does not define")
        shift = 32 if relocation.type == elf.R_ABS32_HI else 0
        store(memory, section.address + relocation.offset, width, address + relocation.addend >> shift)
    return memory


def link_relocatable(data: memoryview, name: str) -> bytes:
    """The loadable form of a relocatable object."""
    file = ElfFile(data, name)  # a fresh reading, because linking moves sections and symbols
    if sum(section.size + section.align for section in file.sections) > _LARGEST_MEMORY:
        raise file.damaged(f"its sections would take more than {_LARGEST_MEMORY >> 30} GiB")
    for section, relocation in file.relocations():
        section.relocations.append(relocation)
    sections = [section for section in file.sections if section.flags & elf.SHF_ALLOC]
    kept = {None, *sections}
    targets = [relocation.symbol for section in sections for relocation in section.relocations]
    symbols = [each for each in file.symbols if each.type != elf.STT_SECTION and each.section in kept]
    if {each for each in targets if each.binding != elf.STB_LOCAL} - set(symbols):
        raise file.damaged("a relocation refers to a global symbol that is not in a loaded section")
    try:
        return link(elf.Module(file.identity, sections, symbols))
    except AssemblyError as error:
        raise ObjectError(f"{name} cannot be linked alone: {error.message}") from None
