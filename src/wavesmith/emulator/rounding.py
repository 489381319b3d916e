"""Correct rounding in each of the four modes, from a host that only rounds to nearest.

A result narrower than a double is first found as a double that is exact or rounded to odd, which can be
rounded again without harm. Doubles themselves use error-free transformations (Boldo and Melquiond,
"Emulation of FMA and correctly rounded sums"), and fractions where those would overflow or underflow.
"""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from wavesmith.emulator.numbers import F64, U32, Array, Float, broadcast

# As the mode register numbers them.
NEAREST, UPWARD, DOWNWARD, TOWARD_ZERO = range(4)
_TO_INTEGER = (np.rint, np.ceil, np.floor, np.trunc)
_SPLITTER = 2.0**27 + 1
_LEAST_SAFE, _MOST_SAFE = 2.0**-960, 2.0**990


def narrow(exact: Array, type: Float, rounding: int = NEAREST, saturates: bool = False) -> Array:
    """With `saturates`, a finite value that is too large becomes the largest."""
    if type is F64 or (type.is_native and rounding == NEAREST and not saturates):
        return exact.astype(type.dtype, copy=False)
    exact = exact.astype(np.float64, copy=False)
    last_place = np.maximum(np.frexp(exact)[1] - 1, type.least_exponent) - type.fraction_bits
    rounded = np.ldexp(_TO_INTEGER[rounding](np.ldexp(exact, -last_place)), last_place)
    too_large = np.abs(rounded) > type.largest
    if too_large.any():
        stops = (
            saturates
            or rounding == TOWARD_ZERO
            or (rounding != NEAREST and (exact < 0) == (rounding == UPWARD))
        )
        limit = np.where(stops & np.isfinite(exact), type.largest, type.overflow)
        rounded = np.where(too_large, np.copysign(limit, exact), rounded)
    return rounded.astype(type.dtype)


def _error_of_sum(total: Array, a: Array, b: Array) -> Array:
    part_of_b = total - a
    return (a - (total - part_of_b)) + (b - part_of_b)


def _to_odd(total: Array, error: Array) -> Array:
    bits = total.view(np.int64)
    is_inexact = np.abs(error) > 0
    return ((bits - (is_inexact & ((bits ^ error.view(np.int64)) < 0))) | is_inexact).view(np.float64)


def _with_sign_of_zero(total: Array, a: Array, b: Array, rounding: int) -> Array:
    """Terms that cancel give -0 when rounding downward."""
    if rounding != DOWNWARD:
        return total
    return np.where((total == 0) & (np.signbit(a) | np.signbit(b)), -0.0, total)


def odd_product_sum(a: Array, b: Array, c: Array, rounding: int = NEAREST) -> Array:
    """`a * b + c` for floats narrower than a double, as a double that is fit for `narrow`."""
    product, addend = a.astype(np.float64) * b.astype(np.float64), c.astype(np.float64)
    total = product + addend
    # Only an inexact sum that falls on a narrow value, or halfway between two, can be rounded wrongly.
    is_doubtful = total.view(np.uint64).astype(U32) << 4 == 0
    if 16 * np.count_nonzero(is_doubtful) > total.size:
        is_doubtful &= (total - product != addend) | (total - addend != product)
    if len(doubtful := np.flatnonzero(is_doubtful)):
        sums, *terms = (broadcast(each, total.shape).flat[doubtful] for each in (total, product, addend))
        total.put(doubtful, _to_odd(sums, _error_of_sum(sums, *terms)))
    return _with_sign_of_zero(total, product, addend, rounding)


def _split(value: Array) -> tuple[Array, Array]:
    scaled = value * _SPLITTER
    high = scaled - (scaled - value)
    return high, value - high


def redirect(nearest: Array, error: Array, rounding: int) -> Array:
    """From the nearest double, and the side on which the exact value lies."""
    if rounding == NEAREST:
        return nearest
    is_upward = nearest < 0 if rounding == TOWARD_ZERO else np.bool_(rounding == UPWARD)
    moves = np.where(is_upward, error > 0, error < 0)
    if rounding == TOWARD_ZERO:
        moves &= nearest != 0
    return np.where(moves, np.nextafter(nearest, np.where(is_upward, np.inf, -np.inf)), nearest)


def double_product_sum(a: Array, b: Array, c: Array, rounding: int, scale: Array | None = None) -> Array:
    """`(a * b + c) * 2**scale`, rounded once."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = _split(a), _split(b)
    product_error = (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low
    leading = product + c
    sum_error = _error_of_sum(leading, product, c)
    trailing = sum_error + product_error
    trailing = _to_odd(trailing, _error_of_sum(trailing, sum_error, product_error))
    total = leading + trailing
    error = total if rounding == NEAREST else _error_of_sum(total, leading, trailing)

    size = np.abs(product)
    is_unsafe = ~((size > _LEAST_SAFE) & (size < _MOST_SAFE) & np.isfinite(total))
    if scale is not None:
        is_unsafe = is_unsafe | (scale != 0)
    if is_unsafe.any():
        a, b, c, scale, total, error, is_unsafe = np.broadcast_arrays(
            a, b, c, np.int32(0) if scale is None else scale, total, error, is_unsafe
        )
        has_factors = np.isfinite(a) & np.isfinite(b)
        plain = np.ldexp(np.where(has_factors & np.isinf(c), c, leading), scale)
        total, error = np.where(is_unsafe, plain, total), np.where(is_unsafe, 0.0, error)
        needs_care = (
            is_unsafe & has_factors & np.isfinite(c) & (((a != 0) & (b != 0)) | ((scale != 0) & (c != 0)))
        )
        for at in zip(*np.nonzero(needs_care), strict=True):
            exact = (Fraction(a[at]) * Fraction(b[at]) + Fraction(c[at])) * Fraction(2) ** int(scale[at])
            total[at], error[at] = _nearest_double(exact)
    if rounding == DOWNWARD:
        total = np.where(error == 0, _with_sign_of_zero(total, product, c, rounding), total)
    return redirect(total, error, rounding)


def _nearest_double(exact: Fraction) -> tuple[float, int]:
    try:
        nearest = float(exact)
    except OverflowError:
        return (math.inf, -1) if exact > 0 else (-math.inf, 1)
    return nearest, (exact > nearest) - (exact < nearest)
