"""Correct rounding in each of the four modes, from a host that only rounds to nearest.

A result narrower than a double is first found as a double that is exact or rounded to odd, which can be
rounded again without harm. Doubles themselves use error-free transformations (Boldo and Melquiond,
"Emulation of FMA and correctly rounded sums").
"""

from __future__ import annotations

import numpy as np

from wavesmith.emulator.numerics.formats import F64, U32, Array, Float, broadcast

# As the mode register numbers them.
NEAREST, UPWARD, DOWNWARD, TOWARD_ZERO = range(4)
TO_INTEGER = (np.rint, np.ceil, np.floor, np.trunc)
_SPLITTER = 2.0**27 + 1
_MODERATE, _FAR_APART, _LEAST_POWER = 2.0**450, 200, -1074


def narrow(exact: Array, type: Float, rounding: int = NEAREST, saturates: bool = False) -> Array:
    """With `saturates`, a finite value that is too large becomes the largest."""
    if type is F64 or (type.is_native and rounding == NEAREST and not saturates):
        return exact.astype(type.dtype, copy=False)
    exact = exact.astype(np.float64, copy=False)
    last_place = np.maximum(np.frexp(exact)[1] - 1, type.least_exponent) - type.fraction_bits
    rounded = np.ldexp(TO_INTEGER[rounding](np.ldexp(exact, -last_place)), last_place)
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
    product, addend = np.multiply(a, b, dtype=np.float64), c.astype(np.float64)
    total = product + addend
    # Only an inexact sum that falls on a narrow value, or halfway between two, can be rounded wrongly.
    is_doubtful = total.view(np.uint64).astype(U32) << 4 == 0
    if 16 * np.count_nonzero(is_doubtful) > total.size:
        rest = total - product
        is_inexact = rest != addend
        is_inexact |= np.subtract(total, addend, out=rest) != product
        is_doubtful &= is_inexact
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


def _nearest_product_sum(a: Array, b: Array, c: Array) -> tuple[Array, Array, Array]:
    """The sum before and after its correction, and the correction. Nothing may overflow or underflow."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = _split(a), _split(b)
    product_error = (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low
    leading = product + c
    sum_error = _error_of_sum(leading, product, c)
    trailing = sum_error + product_error
    trailing = _to_odd(trailing, _error_of_sum(trailing, sum_error, product_error))
    return leading, np.where(np.abs(trailing) > 0, leading + trailing, leading), trailing


def _is_moderate(values: Array) -> bool:
    sizes = np.abs(values)
    return bool(sizes.max() < _MODERATE) and not ((sizes < 1 / _MODERATE) & (sizes != 0)).any()


def double_product_sum(a: Array, b: Array, c: Array, rounding: int, scale: Array | None = None) -> Array:
    """`(a * b + c) * 2**scale`, rounded once."""
    if rounding == NEAREST and (scale is None or not scale.any()) and all(map(_is_moderate, (a, b, c))):
        return _nearest_product_sum(a, b, c)[1]
    # Work on the mantissas. Terms that are too far apart to meet may as well be nearer.
    (a, a_power), (b, b_power), (c, c_power) = np.frexp(a), np.frexp(b), np.frexp(c)
    power = np.where(a * b == 0, c_power, a_power + b_power)
    gap = np.where(c == 0, 0, c_power - power)
    c = np.ldexp(c, np.clip(gap, -_FAR_APART, _FAR_APART))
    power = power + np.maximum(gap - _FAR_APART, 0) + (0 if scale is None else scale)
    leading, total, trailing = _nearest_product_sum(a, b, c)
    error = _error_of_sum(total, leading, trailing)

    # Scaling to a denormal rounds again, and is wrong only at a tie that the error breaks the other way.
    nearest = np.ldexp(_with_sign_of_zero(total, a * b, c, rounding), power)
    lost = total - np.ldexp(nearest, -power)
    is_tie = np.abs(lost) == np.ldexp(0.5, _LEAST_POWER - power)
    is_wrong = is_tie & (np.sign(lost) * error > 0)
    nearest = np.where(is_wrong, np.nextafter(nearest, lost * np.inf), nearest)
    return redirect(nearest, np.where(is_wrong, -lost, np.where(lost == 0, error, lost)), rounding)
