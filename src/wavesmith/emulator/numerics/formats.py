"""Number formats, and how their values lie in registers.

Bits are `uint32`, or `uint64` for 64-bit types. A float that NumPy lacks is computed with as the `float32`
of the same value.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
U32, U64 = np.dtype(np.uint32), np.dtype(np.uint64)
_FEW = 1024


def constant(value: int | float, dtype: Any = U32) -> Array:
    """The same in every wave and lane."""
    return np.array(value, dtype, ndmin=2)


class Type:
    """An integer type, unless it is one of the subclasses."""

    is_float = False

    def __init__(self, bits: int, dtype: str) -> None:
        self.bits = bits
        self.dtype = np.dtype(dtype)
        self.is_signed = self.dtype.kind != "u"
        self.lowest: Any = -(1 << bits - 1) if self.is_signed else 0
        self.largest: Any = (1 << bits - self.is_signed) - 1
        self._unsigned = np.dtype(f"u{self.dtype.itemsize}")

    def decode(self, bits: Array) -> Array:
        """Higher bits are ignored."""
        if self.bits >= 32:
            return bits.view(self.dtype)
        values = bits.astype(self._unsigned, copy=False).view(self.dtype)
        spare = 8 * self.dtype.itemsize - self.bits
        if not spare:
            return values
        return values << spare >> spare if self.is_signed else values & self.largest

    def encode(self, values: Array) -> Array:
        """Higher bits are zero."""
        bits = values.astype(self.dtype, copy=False).view(self._unsigned)
        return bits if self.bits >= 32 else bits.astype(U32)


class Float(Type):
    is_float = True
    is_native = True
    # What a value past the largest becomes. A format with neither an infinity nor a NaN saturates.
    overflow = np.inf

    def __init__(
        self, bits: int, dtype: str, fraction_bits: int, least_exponent: int, largest: float
    ) -> None:
        super().__init__(bits, dtype)
        self.fraction_bits = fraction_bits
        self.least_exponent = least_exponent
        self.least_normal = 2.0**least_exponent
        self.lowest, self.largest = -largest, largest

    def flush(self, values: Array) -> Array:
        """With zeros of the same sign for denormals."""
        tiny = np.abs(values) < self.least_normal
        return np.where(tiny, values * 0, values) if tiny.any() else values


class BrainFloat(Float):
    is_native = False

    def decode(self, bits: Array) -> Array:
        return (bits << 16).view(self.dtype)

    def encode(self, values: Array) -> Array:
        return values.astype(self.dtype, copy=False).view(U32) >> 16


class SmallFloat(Float):
    """Eight bits or fewer. `name` is what ml_dtypes calls it."""

    is_native = False

    def __init__(self, name: str, overflow: float | None) -> None:
        import ml_dtypes

        self._stored = np.dtype(getattr(ml_dtypes, name))
        limits = ml_dtypes.finfo(self._stored)  # type: ignore[no-untyped-call]
        super().__init__(limits.bits, "f4", limits.nmant, limits.minexp, float(limits.max))
        self.overflow = overflow or self.largest
        self._values = np.arange(1 << self.bits, dtype=np.uint8).view(self._stored).astype(self.dtype)

    def decode(self, bits: Array) -> Array:
        return self._values.take(bits & len(self._values) - 1)

    def encode(self, values: Array) -> Array:
        return values.astype(self._stored).view(np.uint8).astype(U32)


F16 = Float(16, "f2", 10, -14, 65504.0)
BF16 = BrainFloat(16, "f4", 7, -126, float.fromhex("0x1.fep127"))
F32 = Float(32, "f4", 23, -126, float.fromhex("0x1.fffffep127"))
F64 = Float(64, "f8", 52, -1022, float.fromhex("0x1.fffffffffffffp1023"))
BOOL = Type(1, "?")
_TYPES: dict[str, Type] = {"f16": F16, "bf16": BF16, "f32": F32, "f64": F64, "bool": BOOL} | {
    f"{kind}{bits}": Type(bits, f"{kind}{size}")
    for kind in "iu"
    for bits, size in ((2, 1), (4, 1), (6, 1), (8, 1), (16, 2), (24, 4), (32, 4), (64, 8))
}
_SMALL_FLOATS = {
    "fp8": ("float8_e4m3fn", np.nan),
    "bf8": ("float8_e5m2", np.inf),
    "fp8_fnuz": ("float8_e4m3fnuz", np.nan),
    "bf8_fnuz": ("float8_e5m2fnuz", np.nan),
    "fp6": ("float6_e2m3fn", None),
    "bf6": ("float6_e3m2fn", None),
    "fp4": ("float4_e2m1fn", None),
}


@functools.cache
def type_named(name: str) -> Type:
    return SmallFloat(*_SMALL_FLOATS[name]) if name in _SMALL_FLOATS else _TYPES[name]


def bits_of(values: Array) -> Array:
    """The same memory, as unsigned integers."""
    return values.view(f"u{values.itemsize}")


def join(low: Array, high: Array) -> Array:
    if high.size == 1:
        return low.astype(U64) | high.item() << 32 if high.item() else low.astype(U64)
    return high.astype(U64) << 32 | low


def broadcast(values: Array, shape: tuple[int, ...]) -> Array:
    """`np.broadcast_to`, which is slow even when it has nothing to do."""
    return values if values.shape == shape else np.broadcast_to(values, shape)


def halves(whole: Array) -> tuple[Array, Array]:
    """The low and high dwords. Addresses mostly share the high one, which is then kept once."""
    high = whole.item(0) >> 32
    if (
        whole.size > _FEW
        and whole.item(-1) >> 32 == high == whole.max() >> 32
        and (not high or high == whole.min() >> 32)
    ):
        return whole.astype(U32), constant(high)
    dwords = np.ascontiguousarray(whole).view(U32)
    return dwords[..., 0::2], dwords[..., 1::2]


def stack(values: Sequence[Array]) -> Array:
    """Along a new first axis."""
    if all(each.shape == values[0].shape for each in values):
        return np.array(values)
    return np.array(np.broadcast_arrays(*values))


def unpack(dwords: Sequence[Array], type: Type, count: int) -> Array:
    """The first `count` elements of a run of registers, along a new first axis."""
    if type.bits == 64:
        return type.decode(stack([join(*dwords[2 * i : 2 * i + 2]) for i in range(count)]))
    words = stack(dwords)
    if type.bits == 32:
        return type.decode(words[:count])
    index, shift = np.divmod(np.arange(count, dtype=U32) * type.bits, 32)
    shift = shift.reshape(-1, 1, 1)
    bits = words[index] >> shift
    if 32 % type.bits:
        bits |= words[np.minimum(index + 1, len(words) - 1)] << 1 << 31 - shift
    return type.decode(bits)


def pack(values: Array, type: Type) -> list[Array]:
    """The inverse of `unpack`."""
    elements = type.encode(values)
    if type.bits == 64:
        return [half for element in elements for half in halves(element)]
    if type.bits == 32:
        return list(elements)
    dwords = np.zeros((-(-len(elements) * type.bits // 32), *elements.shape[1:]), U32)
    for number, element in enumerate(elements & (1 << type.bits) - 1):
        index, shift = divmod(number * type.bits, 32)
        dwords[index] |= element << shift
        if shift + type.bits > 32:
            dwords[index + 1] |= element >> 32 - shift
    return list(dwords)


def select(condition: Array, chosen: Array, otherwise: Array) -> Array:
    """`np.where` for integers of one type, without its unpredictable branch for each element."""
    if condition.size == 1:
        return chosen if condition.item() else otherwise
    return (chosen ^ otherwise) * condition ^ otherwise


def single(values: Array) -> int | None:
    """The value that all elements have, if they do."""
    first = values.item(0)
    return first if values.size == 1 or (values.item(-1) == first and (values == first).all()) else None
