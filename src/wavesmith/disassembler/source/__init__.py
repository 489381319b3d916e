"""A code object as source that assembles back to the same code, descriptors, data and metadata.

Everything is read before anything is written, because any statement may need a label in any section. The
linker's own sections and debug data are left out.
"""

from __future__ import annotations

from wavesmith.diagnostics import Diagnostic, ObjectError
from wavesmith.disassembler.regions import symbols_by_section
from wavesmith.disassembler.source import data
from wavesmith.disassembler.source.code import FIXED_OFFSET
from wavesmith.disassembler.source.labels import Labels, quoted
from wavesmith.disassembler.source.sections import Mode, SectionSource
from wavesmith.objects import elf, metadata
from wavesmith.objects.elf.writer import write_relocatable
from wavesmith.objects.image import Image
from wavesmith.objects.target_id import (
    HSA,
    OS_ABIS,
    WRITTEN_VERSIONS,
    TargetId,
    has_both_sizes,
    make_identity,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from wavesmith.encoding import Target
    from wavesmith.objects.elf import Section

_LEFT_OUT = (".debug_", ".zdebug_", ".relro_padding")
_SYSTEMS = {number: name for name, number in OS_ABIS.items()}


class Source:
    """`kernels` are patterns. With any, the source has only those kernels and what they refer to."""

    def __init__(self, image: Image, kernels: Sequence[str] = ()) -> None:
        if image.version == 2:
            cure = "it can be listed, but source can be made only from version 3 on"
            raise ObjectError(f"{image.name} is of code object version 2: {cure}")
        self._image = image
        self._is_whole = not kernels
        self._kernels = dict.fromkeys(image.matching(kernels) if kernels else image.kernel_entries)
        kept = [each for each in image.sections if _is_kept(each)]
        self._labels = Labels(image, kept, symbols_by_section(image))
        self._sections = {
            section: SectionSource(image, section, self._labels, self._kernels)
            for section in sorted(kept, key=lambda each: not each.is_code)
        }
        if self._is_whole:
            for section in self._sections.values():
                section.read_all()
        else:
            self._read_what_is_reached()

    def _read_what_is_reached(self) -> None:
        reached = self._labels.reached
        reached += [(kernel.section, kernel.start) for kernel in self._kernels]
        for section in self._sections.values():
            section.read_descriptors()
        while reached:
            home, offset = reached.pop()
            if home in self._sections:
                self._sections[home].read_around(offset)

    @property
    def instructions(self) -> list[str]:
        """The statements for code, without the padding between functions once `text` has run."""
        runs = (code for section in self._sections.values() for code in section.code.values())
        return [line for code in runs for line in code.lines]

    @property
    def warnings(self) -> list[Diagnostic]:
        return [
            Diagnostic(f"{self._image.name}: {home.address + offset:#x}: {FIXED_OFFSET}", severity="warning")
            for home, section in self._sections.items()
            for code in section.code.values()
            for offset in code.fixed
        ]

    def text(self) -> Iterator[str]:
        image = self._image
        yield self._heading()
        # The wave size that the assembler takes from the descriptors.
        sizes = {kernel.descriptor.wave_size for kernel in self._kernels}
        mode = Mode((64 if sizes == {64} else 32) if has_both_sizes(image.gpu) else image.gpu.wave_size)
        for home, section in self._sections.items():
            if self._is_plain_notes(home):
                yield from self._note_text(home, section)
            elif self._is_whole or section.is_used:
                yield section.heading()
                yield from section.text(mode)
        # Constants come last, where no operand can be mistaken for one.
        loose = [
            self._labels.without_section(symbol)
            for symbol in image.symbols
            if not symbol.section
            and symbol.name
            and symbol.type != elf.STT_FILE
            and (self._is_whole or symbol.name in self._labels.used)
        ]
        yield "\n" * bool(loose) + "".join(loose)

    def _is_plain_notes(self, section: Section) -> bool:
        """Whether it is the section that `.amdgpu_metadata` writes to, and nothing points into it."""
        is_usual = (section.name, section.type, section.align) == (".note", elf.SHT_NOTE, 4)
        return is_usual and not (self._labels.symbols[section] or self._labels.wanted[section])

    def _heading(self) -> str:
        image = self._image
        system = _SYSTEMS.get(image.identity.os_abi, "unknown")
        options = " -c" if image.is_relocatable else ""
        if image.version is None:
            options += f" -triple amdgcn-amd-{system}"
        lines = [f"; Assemble with: wavesmith asm{options} FILE -o OUT\n"]
        if image.version == 3:
            lines.append("; This was of code object version 3, which can no longer be written.\n")
        lines.append(f'\t.amdgcn_target "amdgcn-amd-{system}--{image.target_id}"\n')
        if image.version:
            lines.append(f"\t.amdhsa_code_object_version {max(image.version, WRITTEN_VERSIONS[0])}\n")
        return "".join(lines)

    def _note_text(self, home: Section, section: SectionSource) -> Iterator[str]:
        image = self._image
        symbols = None if self._is_whole else {kernel.symbol.name for kernel in self._kernels}
        for owner, kind, contents in image.notes(home):
            is_metadata = (owner, kind) == (metadata.NOTE_OWNER, metadata.NOTE_TYPE) and image.version
            if block := is_metadata and data.metadata_text(contents, image.name, symbols):
                yield block
                continue
            packed = elf.Section("", elf.SHT_NOTE, data=elf.pack_note(owner, kind, contents))
            yield section.heading()
            yield f"; A note of type {kind} from {quoted(elf.encode_text(owner))}\n"
            yield data.data_text(packed, 0, packed.size)


def _is_kept(section: Section) -> bool:
    return section.type in elf.SECTION_TYPES.values() and not section.name.startswith(_LEFT_OUT)


def image_around(code: elf.Bytes, name: str, gpu: Target, features: str, description: str | None) -> Image:
    """A relocatable object with nothing but these instructions."""
    text = elf.Section(".text", elf.SHT_PROGBITS, elf.SHF_ALLOC | elf.SHF_EXECINSTR, 4, data=code)
    identity = make_identity(gpu, TargetId.of(gpu).settings, HSA, WRITTEN_VERSIONS[-1])
    return Image(memoryview(write_relocatable(elf.Module(identity, [text], []))), name, features, description)
