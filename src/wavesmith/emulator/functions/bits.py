"""Logic, shifts, bit fields and bit counts. A shift count wraps at the width of what is shifted."""

from __future__ import annotations

import numpy as np

from wavesmith.emulator.functions.registry import Context, function
from wavesmith.emulator.numerics.formats import U32, U64, Array, bits_of, constant, select, single, stack

_REVERSED_BYTES = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)), bitorder="little")
_PRNG_TAPS = 197


def _width(value: Array) -> int:
    return 8 * value.itemsize


def _count(amount: Array, like: Array) -> Array:
    return (amount & _width(like) - 1).astype(like.dtype, copy=False)


def _low_bits(count: Array, like: Array) -> Array:
    """NumPy shifts everything out when the count is the width or more, which gives all ones here."""
    return ~(~constant(0, like.dtype) << count.astype(like.dtype))


@function
def move(_: Context, a: Array) -> Array:
    return a


@function
def invert(_: Context, a: Array) -> Array:
    return ~a


@function
def bit_and(_: Context, a: Array, b: Array) -> Array:
    return a & b


@function
def bit_or(_: Context, a: Array, b: Array) -> Array:
    return a | b


@function
def bit_xor(_: Context, a: Array, b: Array) -> Array:
    return a ^ b


@function
def and_not(_: Context, a: Array, b: Array) -> Array:
    return a & ~b


@function
def or_not(_: Context, a: Array, b: Array) -> Array:
    return a | ~b


@function
def blend(_: Context, mask: Array, a: Array, b: Array) -> Array:
    return (a ^ b) & mask ^ b


@function
def truth_table(_: Context, a: Array, b: Array, c: Array, table: Array) -> Array:
    result = constant(0, a.dtype)
    for row in range(8):
        if table.item() >> row & 1:
            result = result | (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c)
    return result


@function
def shift_left(_: Context, a: Array, amount: Array) -> Array:
    return a << _count(amount, a)


@function
def shift_left_a_little(context: Context, a: Array, amount: Array) -> Array:
    """CDNA3 manual, V_LSHL_ADD_U64: only 0 to 4 are supported, and other counts shift by nothing."""
    amount = amount & 7
    return a if single(amount) == 0 else shift_left(context, a, amount * (amount <= 4))


@function
def shift_right(_: Context, a: Array, amount: Array) -> Array:
    return a >> _count(amount, a)


@function
def funnel_bits(_: Context, high: Array, low: Array, amount: Array) -> Array:
    amount = amount & 31
    return low >> amount | high << 32 - amount


@function
def funnel_bytes(context: Context, high: Array, low: Array, amount: Array) -> Array:
    return funnel_bits(context, high, low, amount << 3)


def _field(a: Array, offset: Array, width: Array) -> Array:
    mask = _low_bits(width, bits_of(a))
    field = bits_of(a >> _count(offset, a)) & mask
    if a.dtype.kind == "u":
        return field
    sign = mask ^ mask >> 1
    return (field ^ sign) - sign


@function
def extract(_: Context, a: Array, offset: Array, width: Array) -> Array:
    return _field(a, offset, width & 31)


@function
def extract_as_described(_: Context, a: Array, description: Array) -> Array:
    return _field(a, description, description >> 16 & 0x7F)


@function
def field_mask(context: Context, width: Array, offset: Array) -> Array:
    like = constant(0, context.result.dtype)
    return _low_bits(_count(width, like), like) << _count(offset, like)


@function
def set_bit(context: Context, position: Array, a: Array) -> Array:
    return a | shift_left(context, constant(1, a.dtype), position)


@function
def clear_bit(context: Context, position: Array, a: Array) -> Array:
    return a & ~shift_left(context, constant(1, a.dtype), position)


@function
def bit_is_set(context: Context, a: Array, position: Array) -> Array:
    return shift_right(context, a, position) & 1 != 0


@function
def count_ones(_: Context, a: Array) -> Array:
    return np.bitwise_count(a).astype(U32)


@function
def count_below_lane(context: Context, mask: Array, lane: Array, first: Array) -> Array:
    """`mask` has the bits of the 32 lanes from `first` on."""
    return count_ones(context, mask & _low_bits(np.maximum(lane, first) - first, mask))


@function
def lane_in_group(_: Context, index: Array, width: Array, lane: Array) -> Array:
    return (index & 63 & width - 1) + (lane & ~(width - 1))


@function
def trailing_zeros(context: Context, a: Array) -> Array:
    """All ones if there is no one."""
    return np.where(a == 0, np.uint32(0xFFFFFFFF), count_ones(context, ~a & a - 1))


@function
def leading_zeros(context: Context, a: Array) -> Array:
    smeared = a
    for power in range(_width(a).bit_length() - 1):
        smeared = smeared | smeared >> (1 << power)
    return np.where(a == 0, np.uint32(0xFFFFFFFF), count_ones(context, ~smeared))


@function
def leading_signs(context: Context, a: Array) -> Array:
    return leading_zeros(context, bits_of(a ^ a >> _width(a) - 1))


@function
def reverse(_: Context, a: Array) -> Array:
    return _REVERSED_BYTES.take(np.ascontiguousarray(a).view(np.uint8)).view(a.dtype).byteswap()


def _quads_in_use(a: Array) -> Array:
    """Bit 0 of each group of four says whether any of the four is set."""
    return (a | a >> 1 | a >> 2 | a >> 3) & (1 << _width(a)) // 15


@function
def whole_quads(_: Context, a: Array) -> Array:
    return _quads_in_use(a) * 15


@function
def quad_mask(_: Context, a: Array) -> Array:
    used = _quads_in_use(a)
    return np.bitwise_or.reduce([(used >> 4 * i & 1) << i for i in range(_width(a) // 4)])


@function
def double_bits(_: Context, a: Array) -> Array:
    wide = a.astype(U64)
    return np.bitwise_or.reduce([(wide >> i & 1) * 3 << 2 * i for i in range(32)])


@function
def permute_bytes(_: Context, high: Array, low: Array, selectors: Array) -> Array:
    """Selectors 0 to 7 pick a byte, 8 to 11 spread the sign of a half, 12 is zeros and the rest are ones."""
    result = constant(0)
    for position in range(4):
        selector = selectors >> 8 * position & 0xFF
        byte = select(selector & 4 != 0, high, low) >> 8 * (selector & 3) & 0xFF
        if selector.max() >= 8:
            sign = select(selector & 2 != 0, high, low) >> 16 * (selector & 1) + 15 & 1
            byte = select(selector < 8, byte, select(selector < 12, sign, selector > 12) * np.uint32(0xFF))
        result = result | byte << 8 * position
    return result


@function
def next_random(_: Context, a: Array) -> Array:
    return a << 1 ^ (a >> 31) * _PRNG_TAPS


@function
def pair(_: Context, a: Array, b: Array) -> Array:
    return stack([a, b])


@function
def pair_of_firsts(_: Context, a: Array, b: Array) -> Array:
    return stack([a[0], b[0]])


@function
def interleave(_: Context, a: Array, b: Array) -> Array:
    both = stack([a, b]).swapaxes(0, 1)
    return both.reshape(-1, *both.shape[2:])
