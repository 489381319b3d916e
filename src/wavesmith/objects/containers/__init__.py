"""Finds the code objects in a file: a code object itself, offload bundles, or a host binary with bundles."""

from __future__ import annotations

import os

from wavesmith.diagnostics import ObjectError, TargetError
from wavesmith.encoding import target
from wavesmith.objects import elf
from wavesmith.objects.elf.reader import ElfFile
from wavesmith.objects.image import Image
from wavesmith.objects.target_id import TargetId, stated_target

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from wavesmith.objects.containers.bundles import Bundle, Part

_MOST_CHOICES_SHOWN = 12


def is_container(data: memoryview) -> bool:
    if data[:4] == elf.MAGIC:
        return True
    from wavesmith.objects.containers.bundles import is_bundle

    return is_bundle(data)


class Entry:
    """One code object of a container. `index` counts those of all GPUs, from 0."""

    __slots__ = ("container", "index", "place", "target_id")

    def __init__(
        self, container: Container, index: int, target_id: TargetId, place: tuple[Bundle, Part] | None
    ) -> None:
        self.container = container
        self.index = index
        self.target_id = target_id
        self.place = place

    @property
    def name(self) -> str:
        return f"{self.container.name}[{self.index}:{self.target_id}]" if self.place else self.container.name

    @property
    def size(self) -> int:
        return self.place[1].size if self.place else len(self.container.data)

    def data(self) -> memoryview:
        return self.place[0].data(self.place[1]) if self.place else self.container.data

    def image(self) -> Image:
        container = self.container
        return Image(self.data(), self.name, container.features, container.description, container.assumed_gpu)


class Container:
    """`features` and `description` are passed on to the GPU of each code object."""

    def __init__(
        self,
        data: memoryview,
        name: str,
        features: str = "",
        description: str | os.PathLike[str] | None = None,
    ) -> None:
        self.data = data
        self.name = name
        self.features = features
        self.description = description
        self.assumed_gpu: str | None = None
        self.entries: list[Entry] = []
        self._bundles: list[Bundle] = []
        # Where the bundles of a host binary must end; a file of nothing but bundles may grow.
        self._end: int | None = None
        if data[:4] != elf.MAGIC:
            self._read_bundles(0, len(data))
            return
        file = ElfFile(data, name)
        if file.machine == elf.EM_AMDGPU:
            self.entries = [Entry(self, 0, stated_target(file) or TargetId("", {}), None)]
        elif section := file.section(".hip_fatbin"):
            self._end = section.offset + len(section.data)
            self._read_bundles(section.offset, self._end)
        elif any(section.name.startswith("__CLANG_OFFLOAD_BUNDLE__") for section in file.sections):
            raise ObjectError(f"{name} holds GPU bitcode that is not yet linked (-fgpu-rdc): link it first")
        else:
            raise ObjectError(f"{name} holds no GPU code: it is a host binary with no .hip_fatbin section")

    def _read_bundles(self, start: int, end: int) -> None:
        from wavesmith.objects.containers.bundles import is_bundle, read_bundles

        if self._end is None and not is_bundle(self.data):
            kind = "is no code object, offload bundle or host library" if self.data else "is empty"
            raise ObjectError(f"{self.name} {kind}")
        for bundle in read_bundles(self.data, start, end, self.name):
            self._bundles.append(bundle)
            for part in bundle.parts:
                if "-amdgcn-" in part.id and bundle.data(part)[:4] == elf.MAGIC:
                    target_id = _target_of(part.id, bundle.name)
                    self.entries.append(Entry(self, len(self.entries), target_id, (bundle, part)))
        if not self.entries:
            ids = sorted({part.id for bundle in self._bundles for part in bundle.parts})
            raise ObjectError(
                f"{self.name} holds no AMD GPU code object; its entries: {', '.join(ids) or 'none'}"
            )

    def select(
        self, gpu: str | None = None, kernels: Sequence[str] = (), index: int | None = None
    ) -> list[Entry]:
        """The entries that meet every condition given. It is an error if there are none."""
        entries = self.entries
        if index is not None:
            if not 0 <= index < len(entries):
                raise ObjectError(f"{self.name} has code objects 0 to {len(entries) - 1}, and no {index}")
            entries = [entries[index]]
        if gpu:
            entries = self._for_gpu(entries, gpu)
        if kernels:
            entries = [entry for entry in entries if entry.image().matching(kernels)]
            if not entries:
                wanted = " or ".join(f"`{pattern}`" for pattern in kernels)
                raise ObjectError(f"no kernel in {self.name} matches {wanted}; `wavesmith info` lists them")
        return entries

    def _for_gpu(self, entries: list[Entry], gpu: str) -> list[Entry]:
        wanted = TargetId.parse(gpu)
        if not entries[0].target_id.name:
            self.assumed_gpu = gpu
            return entries
        if all(entry.target_id.name != wanted.name for entry in entries):
            wanted.name = target(wanted.name).name  # a code name, or a mistake
        found = [entry for entry in entries if entry.target_id.agrees_with(wanted)]
        # As the runtime does, take generic code from the bundles that have none for the GPU itself.
        served = {entry.place and entry.place[0] for entry in found}
        if generic := [entry for entry in entries if entry.target_id.name.endswith("-generic")]:
            rows = target(wanted.name).rows("GenericTarget")
            others = [TargetId(row["Name"], wanted.settings) for row in rows if wanted.name in row["Members"]]
            generic = [entry for entry in generic if (entry.place and entry.place[0]) not in served]
            found += [entry for entry in generic if any(map(entry.target_id.agrees_with, others))]
            found.sort(key=lambda entry: entry.index)
        if not found:
            present = ", ".join(dict.fromkeys(str(entry.target_id) for entry in entries))
            raise ObjectError(f"{self.name} has no code for {gpu}, only for {present}")
        return found

    def only(self, entries: list[Entry], advice: str) -> Entry:
        """The single entry of a selection."""
        if len(entries) > 1:
            shown = [f"{entry.index} ({entry.target_id})" for entry in entries[:_MOST_CHOICES_SHOWN]]
            listed = ", ".join(shown) + (", ..." if len(entries) > len(shown) else "")
            raise ObjectError(f"{len(entries)} code objects in {self.name} match: {listed}; {advice}")
        return entries[0]

    def replaced(self, entry: Entry, new: memoryview) -> Iterator[elf.Bytes]:
        """The pieces of the file with one code object changed. In a host binary nothing else moves."""
        if entry.place is None:
            raise ObjectError(f"{self.name} is a single code object, not a bundle or library")
        bundle, part = entry.place
        following = (each.offset for each in self._bundles if each.offset > bundle.offset)
        end = next(following, self._end or len(self.data))
        packed = bundle.replaced(part, new, None if self._end is None else end - bundle.offset)
        padding = end - bundle.offset - sum(map(len, packed))
        if self._end is None:
            # Later bundles keep their alignment.
            padding = 0 if end == len(self.data) else padding % min(end & -end, 4096)
        return iter((self.data[: bundle.offset], *packed, bytes(padding), self.data[end:]))


def _target_of(id: str, name: str) -> TargetId:
    """From `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`, or the older form with one dash before the GPU."""
    _, dash, rest = id.partition("-gfx")
    try:
        return TargetId.parse(f"gfx{rest}" if dash else id)
    except TargetError as error:
        raise ObjectError(f"{name} is damaged: {error.message}") from None
