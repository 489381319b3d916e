"""Kernel descriptors: their 64 bytes from `.amdhsa_*` directives, and back.

The description places the fields. This module holds only the arithmetic of the few that are computed.
Directives are named without their `.amdhsa_` prefix.
"""

from __future__ import annotations

from functools import cache

from wavesmith.integers import align_up
from wavesmith.objects.resources import extra_sgprs, limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.encoding import Target

SIZE = 64
ENTRY_ALIGNMENT = 256
# The distance from the descriptor to the kernel's first instruction is eight bytes here.
ENTRY_OFFSET = 16
# In code object version 2, a kernel starts with an `amd_kernel_code_t` instead.
LEGACY_HEADER_SIZE = 256
_ENTRY_MASK = (1 << 64) - 1 << 8 * ENTRY_OFFSET
_VGPR_BLOCKS, _SGPR_BLOCKS = "granulated_workitem_vgpr_count", "granulated_wavefront_sgpr_count"
_PRELOAD_LENGTH, _PRELOAD_OFFSET = "user_sgpr_kernarg_preload_length", "user_sgpr_kernarg_preload_offset"
_MOST_VGPR_BLOCKS = 63


class DescriptorError(Exception):
    """A value that the descriptor cannot hold. `directive` is the one to blame, if it was given."""

    def __init__(self, directive: str, message: str) -> None:
        super().__init__(message)
        self.directive = directive


class Field:
    __slots__ = ("default", "first_bit", "has_directive", "largest", "user_sgprs", "width")

    def __init__(
        self, first_bit: int, width: int, default: int, user_sgprs: int, has_directive: bool
    ) -> None:
        self.first_bit = first_bit
        self.width = width
        self.largest = (1 << width) - 1
        self.default = default
        self.user_sgprs = user_sgprs
        self.has_directive = has_directive


class Layout:
    """The descriptor of one GPU. `elsewhere` names the directives that only other GPUs have."""

    def __init__(self, gpu: Target) -> None:
        self.gpu = gpu
        self.limits = limits(gpu)
        rows = gpu.rows("DescriptorField")
        self.fields = {
            row["Name"]: Field(
                row["FirstBit"],
                row["Width"],
                1 if row["DefaultsToOne"] else row["Default"],
                row["UserSGPRs"],
                bool(row["HasDirective"]),
            )
            for row in rows
            if row["Available"]
        }
        self.directives = {name: field.default for name, field in self.fields.items() if field.has_directive}
        self.elsewhere = {row["Name"] for row in rows} - set(self.fields)

    def implied_user_sgprs(self, values: dict[str, int]) -> int:
        return sum(field.user_sgprs * values[name] for name, field in self.fields.items() if field.user_sgprs)

    def vgpr_granule(self, values: dict[str, int]) -> int:
        return self.limits["vgpr_encoding_granule"] * (2 if values.get("wavefront_size32") else 1)

    def reserved_sgprs(self, values: dict[str, int], xnack: bool) -> int:
        return extra_sgprs(self.gpu, values["reserve_vcc"], values.get("reserve_flat_scratch", 1), xnack)

    def encode(self, given: dict[str, int], xnack: bool) -> int:
        """The descriptor as one integer, with no entry offset. `xnack` is whether that may be on."""
        for name in ("next_free_vgpr", "next_free_sgpr", "accum_offset"):
            if name in self.fields and name not in given:
                raise DescriptorError(name, f"the kernel needs `.amdhsa_{name}`")
        for name, value in given.items():
            if name.startswith(("next_free_", "accum_")):
                _require(name, value, 0xFFFFFFFF)
            else:
                _require(name, value, self.fields[name].largest or 1)
        if given.get("reserve_xnack_mask", xnack) != xnack:
            state = "allows xnack" if xnack else "has no xnack"
            raise DescriptorError("reserve_xnack_mask", f"this must be {xnack:d}, because the target {state}")
        values = self.directives | given
        values["user_sgpr_count"] = self._user_sgprs(values, given.get("user_sgpr_count"))
        values[_SGPR_BLOCKS] = self._sgpr_blocks(values, xnack)
        values[_VGPR_BLOCKS] = self._vgpr_blocks(values)
        if "accum_offset" in values:
            values["accum_offset"] = _accum_blocks(values)
        return sum(values[name] << field.first_bit for name, field in self.fields.items() if field.width)

    def _user_sgprs(self, values: dict[str, int], stated: int | None) -> int:
        if length := values.get(_PRELOAD_LENGTH):
            _require(_PRELOAD_LENGTH, length, self.limits["user_sgprs"])
            end = 4 * (length + values[_PRELOAD_OFFSET])
            if 0 < values["kernarg_size"] < end:
                message = f"preloading reads {end} bytes of arguments, but there are {values['kernarg_size']}"
                raise DescriptorError(_PRELOAD_LENGTH, message)
        implied = self.implied_user_sgprs(values)
        room = self.fields["user_sgpr_count"].largest if stated is None else stated
        if implied > room:
            raise DescriptorError(
                "user_sgpr_count", f"the user SGPRs that are enabled take {implied}, not {room}"
            )
        return implied if stated is None else stated

    def _sgpr_blocks(self, values: dict[str, int], xnack: bool) -> int:
        granule, total = self.limits["sgpr_encoding_granule"], self.limits["total_sgprs"]
        if not granule:
            return 0
        reserved = self.reserved_sgprs(values, xnack)
        numbered = values["next_free_sgpr"]
        _require("next_free_sgpr", numbered, min(self.limits["numbered_sgprs"], total - reserved))
        if values.get(_PRELOAD_LENGTH):
            numbered = max(numbered, values["user_sgpr_count"])
        return _blocks(total if self.gpu.has("sgpr-init-bug") else numbered + reserved, granule)

    def _vgpr_blocks(self, values: dict[str, int]) -> int:
        granule = self.vgpr_granule(values)
        _require("next_free_vgpr", values["next_free_vgpr"], (_MOST_VGPR_BLOCKS + 1) * granule)
        blocks = _blocks(values["next_free_vgpr"], granule)
        if shared := values.get("shared_vgpr_count"):
            if values["wavefront_size32"]:
                raise DescriptorError("shared_vgpr_count", "only wave64 kernels can have shared VGPRs")
            _require("shared_vgpr_count", shared, (_MOST_VGPR_BLOCKS - blocks) // 2)
        return blocks


def _require(directive: str, value: int, largest: int) -> None:
    if not 0 <= value <= largest:
        raise DescriptorError(directive, f"`.amdhsa_{directive}` is 0 to {largest} here, not {value}")


def _blocks(registers: int, granule: int) -> int:
    return (max(registers, 1) - 1) // granule


def _accum_blocks(values: dict[str, int]) -> int:
    offset, largest = values["accum_offset"], min(256, align_up(max(values["next_free_vgpr"], 1), 4))
    if offset % 4 or not 4 <= offset <= largest:
        rule = f"a multiple of 4 from 4 to {largest} with these VGPRs"
        raise DescriptorError("accum_offset", f"`.amdhsa_accum_offset` must be {rule}, not {offset}")
    return _blocks(offset, 4)


@cache
def layout_of(gpu: Target) -> Layout:
    return Layout(gpu)


def from_legacy_header(header: bytes) -> bytes:
    """The entry offset, resource words and user SGPRs lie where a descriptor has them; the sizes do not."""
    private_size, group_size, kernarg_size = header[60:64], header[64:68], header[72:76]
    sizes = (group_size + private_size + kernarg_size).ljust(ENTRY_OFFSET, b"\0")
    return sizes + header[ENTRY_OFFSET:24] + bytes(24) + header[48:57] + bytes(7)


class Descriptor:
    """A kernel's descriptor. `descriptor["ieee_mode"]` is a field as the hardware sees it."""

    __slots__ = ("bits", "layout")

    def __init__(self, data: bytes, gpu: Target) -> None:
        self.bits = int.from_bytes(data, "little")
        self.layout = layout_of(gpu)

    def __bytes__(self) -> bytes:
        return self.bits.to_bytes(SIZE, "little")

    def __getitem__(self, name: str) -> int:
        field = self.layout.fields[name]
        if not field.width:
            raise KeyError(name)
        return self.bits >> field.first_bit & field.largest

    def get(self, name: str, default: int = 0) -> int:
        return self[name] if name in self.layout.fields else default

    @property
    def fields(self) -> dict[str, int]:
        fields = self.layout.fields.items()
        return {name: self.bits >> field.first_bit & field.largest for name, field in fields if field.width}

    @property
    def entry_offset(self) -> int:
        return int.from_bytes(bytes(self)[ENTRY_OFFSET : ENTRY_OFFSET + 8], "little", signed=True)

    @property
    def wave_size(self) -> int:
        return 32 if self.get("wavefront_size32") else 64

    @property
    def vgprs(self) -> int:
        """How many are allocated, accumulation registers included where they share the file."""
        granule = self.layout.vgpr_granule({"wavefront_size32": self.get("wavefront_size32")})
        return (self[_VGPR_BLOCKS] + 1) * granule

    @property
    def sgprs(self) -> int | None:
        """How many are allocated, or None where every wave has them all."""
        return (self[_SGPR_BLOCKS] + 1) * self.layout.limits["sgpr_encoding_granule"] or None

    def directives(self, xnack: bool) -> dict[str, int]:
        """Valid directives that give this descriptor, or the nearest one that directives can give."""
        layout, fields = self.layout, self.fields
        values = {name: fields.get(name, default) for name, default in layout.directives.items()}
        values.pop("reserve_xnack_mask", None)
        values["next_free_vgpr"] = self.vgprs
        self._choose_sgprs(values, xnack)
        if "accum_offset" in values:
            values["accum_offset"] = min(4 * values["accum_offset"] + 4, self.vgprs)
        values["user_sgpr_count"] = max(values["user_sgpr_count"], layout.implied_user_sgprs(values))
        for name in (_PRELOAD_LENGTH, "shared_vgpr_count", "user_sgpr_count"):
            try:
                layout.encode(values, xnack)
                break
            except DescriptorError:
                values.pop(name, None)
        return values

    def _choose_sgprs(self, values: dict[str, int], xnack: bool) -> None:
        limit = self.layout.limits
        if self.sgprs is None:
            values["next_free_sgpr"] = 0
            return
        allocated = min(self.sgprs, limit["total_sgprs"])
        # Reserve as much as fits, which leaves the numbered registers that are certain to be usable.
        for name in ("reserve_flat_scratch", "reserve_vcc"):
            if name in values and self.layout.reserved_sgprs(values, xnack) >= allocated:
                values[name] = 0
        numbered = allocated - self.layout.reserved_sgprs(values, xnack)
        values["next_free_sgpr"] = min(numbered, limit["numbered_sgprs"])

    def differences(self, bits: int) -> Iterator[tuple[int, int, int, str]]:
        """What must change in `bits` to give this descriptor: first bit, width, value and meaning."""
        differing = (self.bits ^ bits) & ~_ENTRY_MASK
        for name, field in self.layout.fields.items() if differing else ():
            if differing >> field.first_bit & field.largest:
                differing &= ~(field.largest << field.first_bit)
                yield field.first_bit, field.width, self[name], name
        while differing:
            position = (differing & -differing).bit_length() - 1
            differing &= differing - 1
            yield position, 1, self.bits >> position & 1, "reserved"
