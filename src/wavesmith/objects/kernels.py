"""One kernel of a code object: its descriptor, metadata, code and resources."""

from __future__ import annotations

from functools import cached_property

from wavesmith.diagnostics import ObjectError, did_you_mean
from wavesmith.objects import resources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from wavesmith.diagnostics import Diagnostic
    from wavesmith.encoding import Target
    from wavesmith.encoding.instruction import Instruction
    from wavesmith.objects.descriptor import Descriptor
    from wavesmith.objects.elf import Section, Symbol
    from wavesmith.objects.image import Image

LARGEST_GROUP = 1024


class Argument:
    """One kernel argument. `kind` is the metadata's `.value_kind`, such as `global_buffer`."""

    __slots__ = ("kind", "metadata", "name", "offset", "size", "type_name")

    def __init__(self, metadata: dict[str, Any]) -> None:
        self.metadata = metadata
        self.name = _text(metadata, ".name")
        self.type_name = _text(metadata, ".type_name")
        self.kind = _text(metadata, ".value_kind") or ""
        self.offset = _count(metadata, ".offset", 0)
        self.size = _count(metadata, ".size", 0)

    @property
    def is_hidden(self) -> bool:
        """Whether the runtime fills it in, rather than the caller."""
        return self.kind.startswith("hidden_")

    def __repr__(self) -> str:
        return f"<Argument {self.name or self.kind} at {self.offset}>"


class KernelEntry:
    """`symbol` is that of the descriptor. The code lies from `start` to `end` of `section`."""

    def __init__(
        self, image: Image, name: str, symbol: Symbol, descriptor: Descriptor, section: Section, start: int
    ) -> None:
        self.image = image
        self.name = name
        self.symbol = symbol
        self.descriptor = descriptor
        self.section = section
        self.start = self.end = start

    def __repr__(self) -> str:
        return f"<Kernel {self.name} for {self.image.target_id}>"

    @property
    def demangled_name(self) -> str:
        from wavesmith.objects.names import demangle

        return demangle(self.name)

    @property
    def gpu(self) -> Target:
        """The GPU, with the wave size that the descriptor asks for."""
        return self.image.gpu_for(self.descriptor.wave_size)

    @property
    def address(self) -> int:
        """Of the first instruction. In a relocatable object, addresses count from the section's start."""
        return self.section.address + self.start

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def code(self) -> bytes:
        return bytes(self.section.data[self.start : self.end])

    @cached_property
    def metadata(self) -> dict[str, Any]:
        """Its entry in `amdhsa.kernels`, which is empty if it has none."""
        return self.image.kernel_metadata.get(self.symbol.name, {})

    @cached_property
    def arguments(self) -> list[Argument]:
        listed = self.metadata.get(".args")
        return (
            [Argument(each) for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
        )

    def instructions(self) -> Iterator[tuple[int, Instruction]]:
        """Each with its address. Raises `DecodeError` on reaching bytes that are no instruction."""
        return self.gpu.decoder.decode_all(self.code, self.address, self.name)

    def blame(self, address: int, message: str, severity: str = "error") -> Diagnostic | None:
        """A message at the source line of the instruction at `address`, if this was assembled here."""
        source_map = self.image.source_map
        return source_map and source_map(self.section.name, address - self.section.address, message, severity)

    @property
    def vgprs(self) -> int:
        """As the metadata counts them or, failing that, as the descriptor allocates them."""
        return _count(self.metadata, ".vgpr_count", self.descriptor.vgprs)

    @property
    def agprs(self) -> int:
        return _count(self.metadata, ".agpr_count", 0)

    @property
    def sgprs(self) -> int:
        return _count(self.metadata, ".sgpr_count", self.descriptor.sgprs or 0)

    @property
    def vgpr_spills(self) -> int:
        return _count(self.metadata, ".vgpr_spill_count", 0)

    @property
    def sgpr_spills(self) -> int:
        return _count(self.metadata, ".sgpr_spill_count", 0)

    @property
    def kernarg_size(self) -> int:
        return _count(self.metadata, ".kernarg_segment_size", self.descriptor["kernarg_size"])

    @property
    def lds_size(self) -> int:
        return self.descriptor["group_segment_fixed_size"]

    @property
    def scratch_size(self) -> int:
        """In bytes for each lane."""
        return self.descriptor["private_segment_fixed_size"]

    @property
    def largest_group(self) -> int:
        return _count(self.metadata, ".max_flat_workgroup_size", LARGEST_GROUP)

    def occupancy(self, group_size: int | None = None, dynamic_lds: int = 0) -> resources.Occupancy:
        """How many waves fit on a SIMD. The hardware goes by the descriptor, and so does this."""
        descriptor = self.descriptor
        allocated = descriptor.sgprs or 0
        return resources.occupancy(
            self.gpu,
            vgprs=descriptor.vgprs,
            sgprs=self.sgprs if allocated - 8 < self.sgprs <= allocated else allocated,
            lds=self.lds_size + dynamic_lds,
            wave_size=descriptor.wave_size,
            group_size=group_size or self.largest_group,
            paired_units=bool(descriptor.get("workgroup_processor_mode")),
        )


def find_kernel(image: Image, pattern: str) -> KernelEntry:
    """The one kernel that a symbol, a demangled name or a glob stands for."""
    found = image.matching([pattern])
    if len(found) == 1:
        return found[0]
    if found:
        shown = "; ".join(kernel.demangled_name for kernel in found[:4]) + ("; ..." if found[4:] else "")
        raise NoSuchKernel(f"{len(found)} kernels in {image.name} match `{pattern}`: {shown}")
    names = (kernel.name for kernel in image.kernel_entries)
    raise NoSuchKernel(f"{image.name} has no kernel `{pattern}`{did_you_mean(pattern, names)}")


class NoSuchKernel(ObjectError, KeyError):
    """Also a `KeyError`, so that a mapping of kernels behaves like any other."""


def _text(metadata: dict[str, Any], key: str) -> str | None:
    value = metadata.get(key)
    return value if isinstance(value, str) else None


def _count(metadata: dict[str, Any], key: str, default: int) -> int:
    value = metadata.get(key)
    return value if isinstance(value, int) and value >= 0 else default
