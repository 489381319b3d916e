"""Floating-point arithmetic. Denormals are flushed outside these functions, unless one says otherwise."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from wavesmith.emulator.functions.registry import Context, function
from wavesmith.emulator.numerics.formats import F64, U32, Array, bits_of, constant
from wavesmith.emulator.numerics.rounding import NEAREST, double_product_sum, narrow, odd_product_sum


def _quiet_bit(a: Array) -> int:
    return 1 << np.finfo(a.dtype).nmant - 1


def quieted(a: Array) -> Array:
    return (bits_of(a) | _quiet_bit(a)).view(a.dtype)


def _is_signalling(a: Array) -> Array:
    return np.isnan(a) & (bits_of(a) & _quiet_bit(a) == 0)


@function
def fused_multiply_add(context: Context, a: Array, b: Array, c: Array) -> Array:
    if context.type is F64:
        return double_product_sum(a, b, c, context.rounding)
    return context.round(odd_product_sum(a, b, c, context.rounding))


@function
def float_add(context: Context, a: Array, b: Array) -> Array:
    return a + b if context.is_like_host else fused_multiply_add(context, a, constant(1, a.dtype), b)


@function
def float_subtract(context: Context, a: Array, b: Array) -> Array:
    return a - b if context.is_like_host else float_add(context, a, -b)


@function
def float_multiply(context: Context, a: Array, b: Array) -> Array:
    if context.is_like_host:
        return a * b
    return fused_multiply_add(context, a, b, np.copysign(constant(0, a.dtype), a * b))


@function
def flush(context: Context, a: Array) -> Array:
    return context.format.flush(a)


@function
def legacy_multiply(context: Context, a: Array, b: Array) -> Array:
    """Zero times anything is zero."""
    return np.where((a == 0) | (b == 0), 0, float_multiply(context, a, b))


@function
def legacy_fused_multiply_add(context: Context, a: Array, b: Array, c: Array) -> Array:
    return np.where((a == 0) | (b == 0), c, fused_multiply_add(context, a, b, c))


@function
def lighting_multiply(context: Context, a: Array, b: Array, c: Array) -> Array:
    lowest = context.format.lowest
    return np.where((b > lowest) & (c > 0), legacy_multiply(context, a, b), lowest)


@function
def scale(context: Context, a: Array, exponent: Array) -> Array:
    exponent = np.clip(exponent, -2200, 2200).astype(np.int32)
    if context.type is not F64:
        return context.round(np.ldexp(a.astype(np.float64), np.clip(exponent, -400, 400)))
    if context.rounding == NEAREST:
        return np.ldexp(a, exponent)
    return double_product_sum(a, constant(1, a.dtype), np.copysign(0.0, a), context.rounding, exponent)


def _extreme(a: Array, b: Array, pick: np.ufunc, tie: np.ufunc) -> Array:
    """-0 is less than +0."""
    return np.where(a == b, tie(bits_of(a), bits_of(b)).view(a.dtype), pick(a, b))


def _number(context: Context, a: Array, b: Array, result: Array) -> Array:
    """A number wins over a NaN, except in IEEE mode over a signalling one."""
    if not np.isnan(result).any():
        return result
    result = np.where(np.isnan(b), np.where(np.isnan(a), quieted(a), a), np.where(np.isnan(a), b, result))
    if context.is_ieee:
        result = np.where(_is_signalling(a), quieted(a), np.where(_is_signalling(b), quieted(b), result))
    return result


@function
def minimum(_: Context, a: Array, b: Array) -> Array:
    result = _extreme(a, b, np.minimum, np.bitwise_or)
    return np.where(np.isnan(result), quieted(result), result)


@function
def maximum(_: Context, a: Array, b: Array) -> Array:
    result = _extreme(a, b, np.maximum, np.bitwise_and)
    return np.where(np.isnan(result), quieted(result), result)


@function
def least_number(context: Context, a: Array, b: Array) -> Array:
    return _number(context, a, b, _extreme(a, b, np.minimum, np.bitwise_or))


@function
def greatest_number(context: Context, a: Array, b: Array) -> Array:
    return _number(context, a, b, _extreme(a, b, np.maximum, np.bitwise_and))


@function
def median_number(context: Context, a: Array, b: Array, c: Array) -> Array:
    low, high = least_number(context, a, b), greatest_number(context, a, b)
    middle = greatest_number(context, low, least_number(context, high, c))
    return np.where(np.isnan(a) | np.isnan(b) | np.isnan(c), least_number(context, low, c), middle)


@function
def legacy_least(_: Context, a: Array, b: Array) -> Array:
    return np.where(a < b, a, b)


@function
def legacy_greatest(_: Context, a: Array, b: Array) -> Array:
    return np.where(a >= b, a, b)


@function
def ordered(_: Context, a: Array, b: Array) -> Array:
    return (a == a) & (b == b)


@function
def less_or_greater(_: Context, a: Array, b: Array) -> Array:
    return (a < b) | (a > b)


@function
def is_of_class(context: Context, a: Array, classes: Array) -> Array:
    """Bits 0 and 1 are the NaNs, and the rest run from -infinity over -0 and +0 to +infinity."""
    size = np.abs(a)
    rank = (size > 0).astype(U32) + (size >= context.format.least_normal) + np.isinf(a)
    position = np.where(np.isnan(a), ~_is_signalling(a), np.where(np.signbit(a), 5 - rank, 6 + rank))
    return classes >> position & 1 != 0


@function
def truncate(_: Context, a: Array) -> Array:
    return np.trunc(a)


@function
def floor(_: Context, a: Array) -> Array:
    return np.floor(a)


@function
def ceiling(_: Context, a: Array) -> Array:
    return np.ceil(a)


@function
def nearest_whole(_: Context, a: Array) -> Array:
    return np.rint(a)


@function
def fraction(context: Context, a: Array) -> Array:
    below_one = np.nextafter(a.dtype.type(1), a.dtype.type(0))
    return np.minimum(float_subtract(context, a, np.floor(a)), below_one)


@function
def mantissa(_: Context, a: Array) -> Array:
    return np.frexp(a)[0]


@function
def exponent(_: Context, a: Array) -> Array:
    return np.frexp(a)[1] * np.isfinite(a)


# The hardware only approximates the next functions. These give the nearest value.


def _approximated(context: Context, exact: Callable[[Array], Array], a: Array) -> Array:
    return narrow(exact(a.astype(np.float64)), context.format, NEAREST, context.saturates(context.format))


@function
def reciprocal(context: Context, a: Array) -> Array:
    return _approximated(context, np.reciprocal, a)


@function
def square_root(context: Context, a: Array) -> Array:
    return _approximated(context, np.sqrt, a)


@function
def reciprocal_square_root(context: Context, a: Array) -> Array:
    return _approximated(context, lambda x: 1 / np.sqrt(x), a)


@function
def power_of_two(context: Context, a: Array) -> Array:
    return _approximated(context, np.exp2, a)


@function
def logarithm(context: Context, a: Array) -> Array:
    return _approximated(context, np.log2, a)


@function
def hyperbolic_tangent(context: Context, a: Array) -> Array:
    return _approximated(context, np.tanh, a)


def _sine_of_turns(turns: Array) -> Array:
    """Reduced first, so that whole quarters give exact results."""
    part = turns - np.rint(turns)
    part = np.where(np.abs(part) > 0.25, np.copysign(0.5, part) - part, part)
    return np.where(turns == 0, turns, np.sin(2 * np.pi * part))


@function
def sine(context: Context, a: Array) -> Array:
    return _approximated(context, _sine_of_turns, a)


@function
def cosine(context: Context, a: Array) -> Array:
    return _approximated(context, lambda turns: _sine_of_turns(0.25 - np.abs(turns - np.rint(turns))), a)


@function
def infinity_to_largest(context: Context, a: Array) -> Array:
    return np.clip(a, context.format.lowest, context.format.largest)


@function
def infinity_to_zero(_: Context, a: Array) -> Array:
    return np.where(np.isinf(a), np.copysign(a.dtype.type(0), a), a)


@function
def float_dot(_: Context, a: Array, b: Array, c: Array) -> Array:
    """As a double, for `convert` to round."""
    return (a.astype(np.float64) * b).sum(axis=0) + c


def _by_face(x: Array, y: Array, z: Array, on_x: Array, on_y: Array, on_z: Array) -> Array:
    x, y, z = np.abs(x), np.abs(y), np.abs(z)
    return np.where((z >= x) & (z >= y), on_z, np.where(y >= x, on_y, on_x))


@function
def cube_face(_: Context, x: Array, y: Array, z: Array) -> Array:
    return _by_face(x, y, z, (x < 0) + 0, (y < 0) + 2, (z < 0) + 4).astype(x.dtype)


@function
def cube_s(_: Context, x: Array, y: Array, z: Array) -> Array:
    return _by_face(x, y, z, np.where(x < 0, z, -z), x, np.where(z < 0, -x, x))


@function
def cube_t(_: Context, x: Array, y: Array, z: Array) -> Array:
    return _by_face(x, y, z, -y, np.where(y < 0, -z, z), -y)


@function
def cube_major_axis(_: Context, x: Array, y: Array, z: Array) -> Array:
    return _by_face(x, y, z, x, y, z) * 2
