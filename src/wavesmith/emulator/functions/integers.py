"""Integer arithmetic, comparison and selection. Results wrap; saturation is the caller's business."""

from __future__ import annotations

import numpy as np

from wavesmith.emulator.functions.registry import Context, function
from wavesmith.emulator.numerics.formats import U32, U64, Array, select, stack


@function
def add(_: Context, a: Array, b: Array) -> Array:
    # The low half of a buffer's address is zero, so this is common.
    return b if a.size == 1 and a.dtype == b.dtype and not a.item() else a + b


@function
def subtract(_: Context, a: Array, b: Array) -> Array:
    return a - b


@function
def multiply(_: Context, a: Array, b: Array) -> Array:
    return a * b


@function
def high_dword(_: Context, a: Array) -> Array:
    return a >> 32


@function
def absolute(_: Context, a: Array) -> Array:
    return np.abs(a)


@function
def least(_: Context, a: Array, b: Array) -> Array:
    return np.minimum(a, b)


@function
def greatest(_: Context, a: Array, b: Array) -> Array:
    return np.maximum(a, b)


@function
def median(_: Context, a: Array, b: Array, c: Array) -> Array:
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))


@function
def choose(_: Context, chosen: Array, otherwise: Array, condition: Array) -> Array:
    return select(condition, chosen, otherwise)


# Comparisons serve floats too.


@function
def never(_: Context, a: Array, b: Array) -> Array:
    return np.zeros((1, 1), np.bool_)


@function
def less(_: Context, a: Array, b: Array) -> Array:
    return a < b


@function
def less_or_equal(_: Context, a: Array, b: Array) -> Array:
    return a <= b


@function
def equal(_: Context, a: Array, b: Array) -> Array:
    return a == b


@function
def unequal(_: Context, a: Array, b: Array) -> Array:
    return a != b


@function
def greater(_: Context, a: Array, b: Array) -> Array:
    return a > b


@function
def greater_or_equal(_: Context, a: Array, b: Array) -> Array:
    return a >= b


# Flags take the result, and then the sources.


@function
def nonzero(_: Context, result: Array, *sources: Array) -> Array:
    return result != 0


@function
def carry(_: Context, result: Array, a: Array, b: Array, carry_in: Array | None = None) -> Array:
    if result is b and carry_in is None:
        return np.zeros((1, 1), np.bool_)
    if carry_in is None or carry_in.size == 1:
        return result <= a if carry_in else result < a
    return (result < a) | (carry_in & (result == a))


@function
def borrow(_: Context, result: Array, a: Array, b: Array, borrow_in: Array | None = None) -> Array:
    return a < b if borrow_in is None else (a < b) | (borrow_in & (a == b))


@function
def sum_overflows(_: Context, result: Array, a: Array, b: Array) -> Array:
    return (result ^ a) & (result ^ b) < 0


@function
def difference_overflows(_: Context, result: Array, a: Array, b: Array) -> Array:
    return (a ^ b) & (result ^ a) < 0


@function
def shifted_sum_carries(_: Context, result: Array, a: Array, shift: Array, b: Array) -> Array:
    return (a.astype(U64) << shift) + b != result


@function
def product_sum_carries(context: Context, result: Array, a: Array, b: Array, c: Array) -> Array:
    """Bit 64 of the 65-bit sum."""
    if context.type.is_signed:
        return (result < 0) ^ sum_overflows(context, result, a * b, c)
    return result < c


@function
def first_is_less(_: Context, result: Array, a: Array, b: Array) -> Array:
    return a < b


@function
def first_is_greater(_: Context, result: Array, a: Array, b: Array) -> Array:
    return a > b


@function
def first_is_not_less(_: Context, result: Array, a: Array, b: Array) -> Array:
    return a >= b


# These take runs of elements, along the first axis.


@function
def dot(_: Context, a: Array, b: Array) -> Array:
    return (a * b).sum(axis=0, dtype=a.dtype)


def with_sign(elements: Array, bits: int, is_signed: int) -> Array:
    """Unsigned elements of that width as `int32`, read as signed if asked."""
    wide = elements.astype(np.int32)
    return wide << 32 - bits >> 32 - bits if is_signed else wide


@function
def dot_by_signs(context: Context, a: Array, b: Array, signs: Array) -> Array:
    """Bit 0 of `signs` says that `a` is signed, and bit 1 that `b` is."""
    bits, chosen = context.type.bits, signs.item()
    return dot(context, with_sign(a, bits, chosen & 1), with_sign(b, bits, chosen & 2))


@function
def distance(_: Context, a: Array, b: Array) -> Array:
    return np.maximum(a, b) - np.minimum(a, b)


@function
def distances(context: Context, a: Array, b: Array) -> Array:
    return distance(context, a, b).sum(axis=0, dtype=U32)


@function
def masked_distances(context: Context, a: Array, b: Array) -> Array:
    """Leaves out the elements where `b` is zero."""
    return distances(context, a * (b != 0), b)


@function
def sliding_distances(context: Context, a: Array, b: Array) -> Array:
    return stack([distances(context, a[i : i + 4], b) for i in range(4)])


@function
def sliding_masked_distances(context: Context, a: Array, b: Array) -> Array:
    return stack([masked_distances(context, a[i : i + 4], b) for i in range(4)])


@function
def average(_: Context, a: Array, b: Array, rounds_up: Array) -> Array:
    return a.astype(U32) + b + (rounds_up & 1) >> 1


# What atomics store, from the old value and the data.


@function
def second(_: Context, old: Array, new: Array) -> Array:
    return new


@function
def subtract_from(_: Context, old: Array, data: Array) -> Array:
    return data - old


@function
def increment(_: Context, old: Array, limit: Array) -> Array:
    return (old + 1) * (old < limit)


@function
def decrement(_: Context, old: Array, limit: Array) -> Array:
    return np.where((old == 0) | (old > limit), limit, old - 1)


@function
def swap_if_equal(_: Context, old: Array, new: Array, expected: Array) -> Array:
    return np.where(old == expected, new, old)


@function
def subtract_if_enough(_: Context, old: Array, data: Array) -> Array:
    return old - data * (old >= data)


@function
def subtract_down_to_zero(_: Context, old: Array, data: Array) -> Array:
    return (old - data) * (old >= data)


@function
def subtract_or_wrap(_: Context, old: Array, data: Array, step: Array) -> Array:
    return np.where(old >= data, old - data, old + step)
