"""Joins a module's sections into those of the linked object."""

from __future__ import annotations

from wavesmith.diagnostics import ObjectError
from wavesmith.integers import align_up
from wavesmith.objects import elf
from wavesmith.objects.elf import Module, Section, Symbol
from wavesmith.objects.elf.writer import require_room

_STACK_NOTE = ".note.GNU-stack"
# Input sections named `<this>.anything` are gathered into one.
_GATHERED = (".text", ".data.rel.ro", ".data", ".rodata", ".bss", ".init_array", ".fini_array")


def _output_name(name: str) -> str:
    return next((each for each in _GATHERED if f"{name}.".startswith(f"{each}.")), name)


def gather(module: Module) -> tuple[list[Section], dict[Section, tuple[Section, int]]]:
    """Join `.text.*` and its kin, and move their symbols and relocations along. Also says where each went."""
    inputs = [
        each for each in module.sections if not (each.flags & elf.SHF_EXCLUDE or each.name == _STACK_NOTE)
    ]
    inputs += _common_section(module.symbols)
    targets = [relocation.symbol for section in inputs for relocation in section.relocations]
    symbols = dict.fromkeys([*module.symbols, *targets])
    require_room(sum(len(each.data) + each.align for each in inputs))
    if (reserved := sum(each.reserved for each in inputs)) > elf.LARGEST_RESERVATION:
        most = elf.LARGEST_RESERVATION >> 40
        raise ObjectError(f"the code object would reserve {reserved:,} bytes; the limit is {most} TiB")
    outputs: dict[str, Section] = {}
    moves: dict[Section, tuple[Section, int]] = {}
    for section in inputs:
        name = _output_name(section.name)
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
    start = align_up(output.size, section.align)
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
        for piece in (bytes(start - len(output.data)), section.data, bytes(section.reserved)):
            output.data += piece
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
            symbol.value = align_up(section.reserved, symbol.value or 1)
            section.reserved = symbol.value + symbol.size
    return [section] if any(symbol.section is section for symbol in symbols) else []
