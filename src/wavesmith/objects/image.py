"""One code object, read: its GPU, metadata and kernels. Each is worked out when it is first asked for."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

from wavesmith.diagnostics import ObjectError
from wavesmith.encoding import target
from wavesmith.objects import descriptor, elf, metadata
from wavesmith.objects.descriptor import Descriptor
from wavesmith.objects.elf import Relocation, Section, Symbol
from wavesmith.objects.elf.reader import ElfFile
from wavesmith.objects.kernels import KernelEntry
from wavesmith.objects.target_id import (
    TargetId,
    code_object_version,
    has_both_sizes,
    stated_target,
    with_wave_size,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from wavesmith.diagnostics import Diagnostic
    from wavesmith.encoding import Target

_LEGACY_METADATA_NOTE = ("AMD", 10)
_NEWEST_VERSION = 6


class Image(ElfFile):
    kernel_type = KernelEntry
    # Set by the assembler. From a section's name, an offset, a message and its severity to a diagnostic.
    source_map: Callable[[str, int, str, str], Diagnostic | None] | None = None

    def __init__(
        self,
        data: memoryview | bytes,
        name: str,
        features: str = "",
        description: str | os.PathLike[str] | None = None,
        assumed_gpu: str | None = None,
    ) -> None:
        super().__init__(memoryview(data), name)
        if self.machine != elf.EM_AMDGPU:
            raise ObjectError(f"{name} is not code for an AMD GPU")
        self.version = code_object_version(self.identity)
        if (self.version or 0) > _NEWEST_VERSION:
            raise ObjectError(
                f"{name} is of code object version {self.version}; the newest known is {_NEWEST_VERSION}"
            )
        if stated := stated_target(self):
            self.target_id = stated
        elif assumed_gpu:
            self.target_id = TargetId.parse(assumed_gpu)
        else:
            raise ObjectError(f"{name} does not say which GPU it is for: name one with --gpu")
        self.features = features
        self.description = description

    def __bytes__(self) -> bytes:
        return bytes(self.data)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (bytes(self), self.name, self.features, self.description, str(self.target_id))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} for {self.target_id}>"

    @property
    def is_relocatable(self) -> bool:
        return self.type == elf.ET_REL

    def memory(self, base: int = 0, externals: Mapping[str, int] | None = None) -> bytearray:
        """What the loader puts at `base`. `externals` gives the addresses of undefined symbols."""
        from wavesmith.objects.linking.loading import load_memory

        return load_memory(self, base, externals or {})

    @cached_property
    def gpu(self) -> Target:
        return target(str(self.target_id), self.features, self.description)

    def gpu_for(self, wave_size: int) -> Target:
        """The GPU in the mode that a kernel runs in, unless the features that were asked for fix it."""
        if (
            wave_size == self.gpu.wave_size
            or "wavefrontsize" in self.features
            or not has_both_sizes(self.gpu)
        ):
            return self.gpu
        return target(str(self.target_id), with_wave_size(self.features, wave_size), self.description)

    @property
    def may_use_xnack(self) -> bool:
        return self.target_id.allows_xnack(self.gpu)

    @cached_property
    def relocations_at(self) -> dict[Section, dict[int, Relocation]]:
        """By section and offset."""
        return {
            section: {each.offset: each for each in some} for section, some in self.relocations_in.items()
        }

    @cached_property
    def relocations_in(self) -> dict[Section, list[Relocation]]:
        found: dict[Section, list[Relocation]] = {}
        for section, relocation in self.relocations():
            found.setdefault(section, []).append(relocation)
        return found

    @cached_property
    def groups(self) -> dict[Section, tuple[Symbol, bool]]:
        """For each section that is in a group, the symbol that names that and whether it is a COMDAT."""
        return dict(self.group_members())

    @cached_property
    def metadata(self) -> dict[str, Any]:
        """The metadata. An object that was linked from several files has the kernels of all."""
        merged: dict[str, Any] = {}
        for section in self.sections:
            for owner, kind, contents in self.notes(section) if section.type == elf.SHT_NOTE else ():
                if (owner, kind) == (metadata.NOTE_OWNER, metadata.NOTE_TYPE):
                    document = metadata.unpack(contents, self.name)
                elif (owner, kind) == _LEGACY_METADATA_NOTE:
                    from wavesmith.objects.metadata import legacy

                    document = legacy.read(contents, self.name)
                else:
                    continue
                if not isinstance(document, dict):
                    raise self.damaged("its metadata is not a mapping")
                for key in ("amdhsa.kernels", "amdhsa.printf"):
                    if isinstance(merged.get(key), list) and isinstance(document.get(key), list):
                        document[key] = merged[key] + document[key]
                merged |= document
        return merged

    @cached_property
    def kernel_metadata(self) -> dict[str, dict[str, Any]]:
        """By the symbol of the descriptor."""
        listed = self.metadata.get("amdhsa.kernels")
        entries = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
        return {each[".symbol"]: each for each in entries if isinstance(each.get(".symbol"), str)}

    @cached_property
    def kernel_entries(self) -> list[KernelEntry]:
        """In the order of their code."""
        found = (self._kernel(symbol) for symbol in self.symbols if _is_descriptor(symbol))
        kernels = sorted(filter(None, found), key=lambda kernel: (kernel.section.index, kernel.start))
        sizes: dict[tuple[Section | None, int], int] = {}
        for symbol in self.symbols:
            if symbol.type == elf.STT_FUNC or symbol.type == elf.STT_AMDGPU_HSA_KERNEL:
                place = (symbol.section, symbol.value)
                sizes[place] = max(symbol.size, sizes.get(place, 0))
        starts = {*sizes, *((kernel.section, kernel.start) for kernel in kernels)}
        ordered = sorted((section.index, start) for section, start in starts if section)
        following = {this: after[1] for this, after in pairwise(ordered) if this[0] == after[0]}
        for kernel in kernels:
            section, size = kernel.section, sizes.get((kernel.section, kernel.start))
            end = kernel.start + size if size else following.get((section.index, kernel.start), section.size)
            kernel.end = min(end, section.size)
        return kernels

    @cached_property
    def kernels_in(self) -> dict[Section, list[KernelEntry]]:
        """For each section, the kernels whose code or descriptor it holds."""
        found: dict[Section, list[KernelEntry]] = {}
        for kernel in self.kernel_entries:
            for section in {kernel.section, kernel.symbol.section or kernel.section}:
                found.setdefault(section, []).append(kernel)
        return found

    def _kernel(self, symbol: Symbol) -> KernelEntry | None:
        assert symbol.section
        is_legacy = symbol.type == elf.STT_AMDGPU_HSA_KERNEL
        size = descriptor.LEGACY_HEADER_SIZE if is_legacy else descriptor.SIZE
        data = bytes(symbol.section.data[symbol.value : symbol.value + size]) if symbol.value >= 0 else b""
        if len(data) < size:
            raise self.damaged(f"the descriptor `{symbol.name}` lies outside its section")
        fields = Descriptor(descriptor.from_legacy_header(data) if is_legacy else data, self.gpu)
        name = symbol.name if is_legacy else symbol.name.removesuffix(".kd")
        if not self.is_relocatable:
            section = self.section_holding(symbol.address + fields.entry_offset)
            if section is None:
                raise self.damaged(f"the descriptor `{symbol.name}` points outside the code")
            start = symbol.address + fields.entry_offset - section.address
        elif entry := self.relocations_at.get(symbol.section, {}).get(symbol.value + descriptor.ENTRY_OFFSET):
            section, start = entry.symbol.section, entry.symbol.value + entry.addend - descriptor.ENTRY_OFFSET
        else:
            section, start = symbol.section, symbol.value + fields.entry_offset
        if section is None:  # its code is in another file
            return None
        if not 0 <= start <= section.size:
            raise self.damaged(f"the descriptor `{symbol.name}` points outside the code")
        return self.kernel_type(self, name, symbol, fields, section, start)

    def matching(self, patterns: Sequence[str]) -> list[KernelEntry]:
        """The kernels that any pattern names."""
        from wavesmith.objects.names import demangle_all, matches

        demangle_all(kernel.name for kernel in self.kernel_entries)
        return [
            kernel for kernel in self.kernel_entries if any(matches(kernel.name, each) for each in patterns)
        ]


def _is_descriptor(symbol: Symbol) -> bool:
    is_current = symbol.type == elf.STT_OBJECT and symbol.name.endswith(".kd")
    return symbol.section is not None and (is_current or symbol.type == elf.STT_AMDGPU_HSA_KERNEL)
