"""The helpers of a correctly rounded division, and of reducing an angle.

The manuals' pseudo-code for the first has slips: the sign of one scale, the size of the final scale, and
which operand's overflow is repaired. Here they are what makes the sequence that LLVM emits exact.
"""

from __future__ import annotations

import functools

import numpy as np

from wavesmith.emulator.functions.floats import quieted
from wavesmith.emulator.functions.registry import Context, function
from wavesmith.emulator.numerics.formats import F32, F64, Array, Type
from wavesmith.emulator.numerics.rounding import double_product_sum, odd_product_sum

# The power of two that operands are scaled by, and the gap between exponents that calls for it.
_SCALES: dict[Type, tuple[int, int]] = {F32: (64, 96), F64: (128, 768)}
_TWO_OVER_PI_BITS = 1201


def _exponent(context: Context, a: Array) -> Array:
    """As it is stored."""
    return (context.type.encode(np.abs(a)) >> context.format.fraction_bits).astype(np.int32)


def _directions(context: Context, denominator: Array, numerator: Array) -> tuple[Array, Array]:
    """Which way each is scaled: -1, 0 or 1."""
    type = context.format
    above, below = _exponent(context, numerator), _exponent(context, denominator)
    is_huge = np.abs(denominator) > 1 / type.least_normal
    is_quotient_tiny = np.abs(numerator.astype(np.float64) / denominator) < type.least_normal
    cases = [
        (above - below >= _SCALES[type][1], 1, 0),
        (below == 0, 1, 1),
        (is_huge & is_quotient_tiny, -1, 0),
        (is_huge, -1, -1),
        (is_quotient_tiny, 0, 1),
        (above <= type.fraction_bits + 1, 1, 1),
    ]
    conditions, for_denominator, for_numerator = zip(*cases, strict=True)
    return np.select(conditions, for_denominator), np.select(conditions, for_numerator)


@function
def division_scale(context: Context, a: Array, denominator: Array, numerator: Array) -> Array:
    direction = np.where(a == denominator, *_directions(context, denominator, numerator))
    scaled = np.ldexp(a, (direction * _SCALES[context.type][0]).astype(np.int32))
    return np.where((denominator == 0) | (numerator == 0), np.nan, scaled)


@function
def quotient_is_scaled(
    context: Context, result: Array, a: Array, denominator: Array, numerator: Array
) -> Array:
    return np.not_equal(*_directions(context, denominator, numerator)) & (denominator != 0) & (numerator != 0)


@function
def division_multiply_add(context: Context, a: Array, b: Array, c: Array, is_scaled: Array) -> Array:
    """`c` is the quotient so far. A large one was scaled down, and a small one up."""
    step = _SCALES[context.type][0]
    scale = (np.where(np.abs(c) >= 1, step, -step) * is_scaled).astype(np.int32)
    if context.type is F64:
        return double_product_sum(a, b, c, context.rounding, scale)
    return context.round(np.ldexp(odd_product_sum(a, b, c, context.rounding), scale))


@function
def division_fix_up(context: Context, quotient: Array, denominator: Array, numerator: Array) -> Array:
    type = context.format
    is_special = (denominator == 0) | (numerator == 0) | np.isinf(denominator) | np.isinf(numerator)
    gap = _exponent(context, numerator) - _exponent(context, denominator)
    plain = numerator / denominator
    sign = np.where(np.signbit(numerator) ^ np.signbit(denominator), -1.0, 1.0)
    cases = [
        (np.isnan(numerator), quieted(numerator)),
        (np.isnan(denominator), quieted(denominator)),
        (is_special, plain),
        (gap < type.least_exponent - type.fraction_bits - 1, np.copysign(0, plain)),
        (~np.isfinite(quotient), context.round(sign * (np.inf if type is F64 else F64.largest))),
    ]
    conditions, results = zip(*cases, strict=True)
    return np.select(conditions, results, np.copysign(quotient, plain))


@functools.cache
def _two_over_pi() -> Array:
    """Element `n` has the 53 bits that follow the first `n` of the fraction."""
    one = 1 << _TWO_OVER_PI_BITS + 64

    def arccotangent(x: int) -> int:
        return sum(
            (-1) ** k * (one // x ** (2 * k + 1) // (2 * k + 1)) for k in range(_TWO_OVER_PI_BITS // 4)
        )

    pi = 16 * arccotangent(5) - 4 * arccotangent(239)
    bits = (2 * one << _TWO_OVER_PI_BITS) // pi
    return np.array(
        [float((bits << n + 53 >> _TWO_OVER_PI_BITS) % (1 << 53)) for n in range(_TWO_OVER_PI_BITS + 1)]
    )


@function
def segment_of_two_over_pi(context: Context, a: Array, segment: Array) -> Array:
    exponent = _exponent(context, a)
    shift = (segment & 31).astype(np.int32) * 53 + np.maximum(exponent - 1077, 0)
    power = (-53 - shift + 128 * (exponent >= 1968)).astype(np.int32)
    # Bits that a denormal cannot hold are cut off.
    lost = np.clip(-1074 - power, 0, 64)
    return np.ldexp(np.floor(np.ldexp(_two_over_pi().take(shift, mode="clip"), -lost)), power + lost)
