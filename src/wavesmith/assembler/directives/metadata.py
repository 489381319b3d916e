"""The `.amdgpu_metadata` block, and the note that it becomes."""

from __future__ import annotations

from functools import partial

from wavesmith.assembler.directives import operands
from wavesmith.assembler.directives.kernels import require_hsa
from wavesmith.assembler.places import Fatal, Problem, line_index
from wavesmith.assembler.sections import contents
from wavesmith.diagnostics import AssemblyError
from wavesmith.objects import elf, metadata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from wavesmith.assembler.assembly import Assembly, Directive
    from wavesmith.assembler.places import Place

    # A metadata block as the contents of its note, and the descriptors that it names.
    Note = tuple[bytes, list[str]]

METADATA_START, METADATA_END = ".amdgpu_metadata", ".end_amdgpu_metadata"


def read_note(lines: list[str]) -> Note:
    from wavesmith.objects.metadata import yaml_reader

    document = yaml_reader.parse(lines)
    return metadata.pack(document), [kernel[".symbol"] for kernel in document["amdhsa.kernels"]]


def add_note(assembly: Assembly, note: Note, place: Place) -> None:
    require_hsa(assembly)
    _write_note(assembly, note[0])
    assembly.postponed.append((partial(_warn_of_absent_kernels, assembly, note[1], place), place))


def _metadata(assembly: Assembly, text: str) -> None:
    from wavesmith.objects.metadata.yaml_reader import MetadataError

    frame = assembly.frame
    place = frame.place()
    for line in frame.unread:
        if METADATA_END in line and line.split()[0] == METADATA_END:
            break
    else:
        assembly.report(Fatal("this has no `.end_amdgpu_metadata`"), place)
    lines = frame.lines[line_index(place) + 1 : line_index(frame.place())]
    try:
        operands.nothing(text)
        add_note(assembly, read_note(lines), place)
    except Problem as problem:
        assembly.report(problem, place)
    except MetadataError as error:
        for index, column, message in error.problems:
            line = lines[index] if index < len(lines) else ""
            indent = len(line) - len(line.lstrip())
            where = (frame, place[1] - min(index, len(lines)) - 1)
            assembly.report(Problem(message, line, max(column - indent, 0)), where)


def add_metadata(assembly: Assembly, document: dict[str, Any]) -> None:
    """As an `.amdgpu_metadata` block at the end of the source would."""
    if breaches := [message for _, message in metadata.violations(document)]:
        raise AssemblyError(*breaches)
    _write_note(assembly, metadata.pack(metadata.in_order(document)))


def _write_note(assembly: Assembly, packed: bytes) -> None:
    section = assembly.sections.get(".note")
    section.flags |= elf.SHF_ALLOC
    section.align = max(section.align, 4)
    contents(section).extend(elf.pack_note(metadata.NOTE_OWNER, metadata.NOTE_TYPE, packed))


def _warn_of_absent_kernels(assembly: Assembly, symbols: list[str], place: Place) -> None:
    for symbol in symbols:
        if not assembly.symbols.is_defined(symbol):
            assembly.remark(f"the metadata's `.symbol: {symbol}` names no descriptor in this file", place)


def _for_graphics(_: Assembly, __: str) -> None:
    raise Fatal("metadata for PAL is not supported: only code objects for the HSA runtime can be written")


DIRECTIVES: dict[str, Directive] = {
    METADATA_START: _metadata,
    **dict.fromkeys((".amdgpu_pal_metadata", ".amd_amdgpu_pal_metadata"), _for_graphics),
}
