"""A code section in runs, each from one symbol to the next, with the GPU mode that its code is for."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise

from wavesmith.objects import elf
from wavesmith.objects.descriptor import LEGACY_HEADER_SIZE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding import Target
    from wavesmith.objects.elf import Section, Symbol
    from wavesmith.objects.image import Image


class Region:
    """With no `gpu`, it holds data."""

    __slots__ = ("end", "gpu", "start")

    def __init__(self, start: int, end: int, gpu: Target | None) -> None:
        self.start = start
        self.end = end
        self.gpu = gpu


def symbols_by_section(image: Image) -> dict[Section, dict[int, list[Symbol]]]:
    """The named symbols that lie within their sections, by offset and then by name."""
    found: dict[Section, dict[int, list[Symbol]]] = {}
    for symbol in sorted(image.symbols, key=lambda symbol: (symbol.value, symbol.name)):
        section = symbol.section
        if section and symbol.name and symbol.type != elf.STT_SECTION and 0 <= symbol.value <= section.size:
            found.setdefault(section, {}).setdefault(symbol.value, []).append(symbol)
    return found


def regions_of(image: Image, section: Section, symbols: dict[int, list[Symbol]]) -> list[Region]:
    """They cover the section. A function that is no kernel has the wave size of the kernel after it."""
    kernels = [kernel for kernel in image.kernels_in.get(section, ()) if kernel.section is section]
    ends = [kernel.end for kernel in kernels]
    headers = {at for at, here in symbols.items() if here[-1].type == elf.STT_AMDGPU_HSA_KERNEL}
    size = len(section.data)
    starts = {0, *symbols, *ends, *(each.start for each in kernels)}
    starts |= {at + LEGACY_HEADER_SIZE for at in headers}
    regions = []
    for start, end in pairwise([*sorted(at for at in starts if at < size), size]):
        here = symbols.get(start, [])
        if start in headers or (here and all(symbol.type == elf.STT_OBJECT for symbol in here)):
            gpu = None
        else:
            gpu = kernels[min(bisect_right(ends, start), len(ends) - 1)].gpu if kernels else image.gpu
        regions.append(Region(start, end, gpu))
    return regions
