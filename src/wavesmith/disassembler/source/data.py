"""Data as statements: numbers, strings, addresses, kernel descriptors and notes."""

from __future__ import annotations

import re
from itertools import pairwise

from wavesmith.diagnostics import ObjectError
from wavesmith.disassembler.source.labels import plus, quoted
from wavesmith.disassembler.source.statements import Statements
from wavesmith.objects import elf, metadata
from wavesmith.objects.metadata.yaml_writer import Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from wavesmith.disassembler.source.labels import Labels
    from wavesmith.objects.elf import Relocation, Section
    from wavesmith.objects.kernels import KernelEntry

_ROW = 32
_RELOCATION_NAMES = {kind: name for name, kind in reversed(elf.RELOCATION_NAMES.items())}
_ADDRESSES = {elf.R_ABS64: ".quad", elf.R_RELATIVE64: ".quad", elf.R_ABS32: ".long"}


def relocation_line(section: Section, relocation: Relocation, here: int, labels: Labels) -> str:
    """For a relocation that no expression asks for. `here` is the offset at which the line will stand."""
    kind = elf.R_ABS64 if relocation.type == elf.R_RELATIVE64 else relocation.type
    if kind not in _RELOCATION_NAMES:
        raise ObjectError(f"{section.name} has a relocation of the unknown type {kind}")
    name, addend = labels.target(section, relocation)
    return f"\t.reloc .{plus(relocation.offset - here)}, {_RELOCATION_NAMES[kind]}, {name}{plus(addend)}\n"


def address_statement(section: Section, relocation: Relocation, labels: Labels) -> tuple[int, str]:
    """How many bytes it gives, and its line."""
    size = elf.relocation_size(relocation.type)
    stored = section.data[relocation.offset : relocation.offset + size]
    is_plain = len(stored) == size and not any(stored)
    if relocation.type in _ADDRESSES and is_plain and relocation.symbol.special != elf.SHN_ABS:
        name, addend = labels.target(section, relocation)
        return size, f"\t{_ADDRESSES[relocation.type]} {name}{plus(addend)}\n"
    return 0, relocation_line(section, relocation, relocation.offset, labels)


def data_text(section: Section, start: int, end: int) -> str:
    if section.type == elf.SHT_NOBITS:
        return f"\t.zero {end - start}\n" if end > start else ""
    data = bytes(section.data[start:end])
    if section.flags & elf.SHF_STRINGS or re.fullmatch(rb"[\t\n -~]{4,}\0", data):
        *strings, rest = data.split(b"\0")
        return "".join(f"\t.asciz {quoted(each)}\n" for each in strings) + byte_line(rest)
    head = min(-start % 4, len(data))
    tail = len(data) - (len(data) - head) % 4
    return byte_line(data[:head]) + "".join(_dwords(data[head:tail])) + byte_line(data[tail:])


def byte_line(data: bytes) -> str:
    return f"\t.byte {', '.join(f'{byte:#04x}' for byte in data)}\n" if data else ""


def _dwords(data: bytes) -> Iterator[str]:
    position = 0
    while position < len(data):
        row = data[position : position + _ROW]
        if len(row) > 4 and row == row[:4] * (len(row) // 4):
            run = re.compile(rb"(?s)(....)\1*+").match(data, position)
            assert run
            value, size = int.from_bytes(row[:4], "little"), run.end() - position
            yield f"\t.fill {size // 4}, 4, {value:#x}\n" if value else f"\t.zero {size}\n"
            position += size
        else:
            yield f"\t.long 0x{', 0x'.join(row[::-1].hex(' ', 4).split()[::-1])}\n"
            position += len(row)


def data_statements(
    section: Section, start: int, end: int, given: list[tuple[int, int, str]], cuts: Iterable[int]
) -> Statements:
    """`given` has the offset, size and text of statements that are known already. One starts at each cut."""
    offsets, lines, position = [], [], start
    known = {offset: "" for offset, _, _ in given}
    sizes = dict.fromkeys(known, 0)
    for offset, size, text in sorted(given, key=lambda each: each[1]):
        known[offset] += text
        sizes[offset] += size
    edges = sorted({start, end, *cuts, *known, *(offset + size for offset, size in sizes.items())})
    for edge, following in pairwise(edges):
        if edge >= position:
            position = edge + sizes[edge] if sizes.get(edge) else following
            offsets.append(edge)
            lines.append(
                known.get(edge, "") + ("" if sizes.get(edge) else data_text(section, edge, following))
            )
        elif edge in known:
            raise ObjectError(f"relocations or descriptors overlap at {section.name}+{edge:#x}")
    if position > end:
        raise ObjectError(f"a relocation or descriptor runs into the symbol at {section.name}+{end:#x}")
    return Statements([*offsets, end], lines)


def descriptor_text(kernel: KernelEntry, name: str) -> str:
    fields, xnack = kernel.descriptor, kernel.image.may_use_xnack
    directives = fields.directives(xnack)
    lines = [f"\t\t.amdhsa_{directive} {value}\n" for directive, value in directives.items()]
    lines += [
        f"\t\t.wavesmith_bits {first}, {width}, {value} ; {meaning}\n"
        for first, width, value, meaning in fields.differences(fields.layout.encode(directives, xnack))
    ]
    return f"\t.amdhsa_kernel {name}\n{''.join(lines)}\t.end_amdhsa_kernel\n"


def metadata_text(contents: bytes, file: str, symbols: set[str] | None) -> str | None:
    """A block that gives this note, or only its part for the descriptors `symbols`. None if none can."""
    document: Any = metadata.unpack(contents, file)
    try:
        if next(metadata.violations(document), None) or (not symbols and metadata.pack(document) != contents):
            return None
        if symbols:
            document["amdhsa.kernels"] = [
                each for each in document["amdhsa.kernels"] if each[".symbol"] in symbols
            ]
            document = metadata.in_order(document)
        return f"\n\t.amdgpu_metadata\n---\n{Writer().write(document)}...\n\t.end_amdgpu_metadata\n"
    except (TypeError, ValueError, OverflowError, RecursionError):
        return None
