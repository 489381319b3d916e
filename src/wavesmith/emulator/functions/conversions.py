"""From one number format to another. The format to convert to is the context's result."""

from __future__ import annotations

import numpy as np

from wavesmith.emulator.functions.registry import Context, function
from wavesmith.emulator.numerics.formats import F32, U32, Array, Float
from wavesmith.emulator.numerics.rounding import TO_INTEGER, TOWARD_ZERO, narrow


@function
def convert(context: Context, a: Array) -> Array:
    """To a float by the rounding mode. To an integer towards zero, saturating, and with 0 for a NaN."""
    type = context.result
    if isinstance(type, Float):
        return context.round(a, type)
    a = np.where(np.isnan(a), 0.0, a.astype(np.float64)) if a.dtype.kind == "f" else a.astype(np.int64)
    return np.clip(a, type.lowest, type.largest).astype(type.dtype)


@function
def normalize(context: Context, a: Array) -> Array:
    """From [0, 1] or [-1, 1] to the range of the integer type."""
    return convert(context, np.rint(np.clip(a.astype(np.float64), -1, 1) * context.result.largest))


@function
def nearest_upward(_: Context, a: Array) -> Array:
    return np.floor(a.astype(np.float64) + 0.5)


@function
def sixteenths(_: Context, a: Array) -> Array:
    return a.astype(np.float32) / 16


@function
def insert_as_byte(context: Context, a: Array, position: Array, others: Array) -> Array:
    byte = np.clip(TO_INTEGER[context.rounding](np.where(np.isnan(a), 0, a)), 0, 255).astype(U32)
    shift = (position & 3) << 3
    return others & ~(0xFF << shift) | byte << shift


def power_in(scale: Array) -> Array:
    """The power of two that a stored 8-bit exponent stands for."""
    return np.where(scale == 0xFF, np.nan, np.ldexp(1.0, scale.astype(np.int32) - 127))


@function
def times_scale(_: Context, a: Array, scale: Array) -> Array:
    """Only the exponent of the scale counts."""
    return a * power_in(scale >> 23 & 0xFF)


@function
def over_scale(_: Context, a: Array, scale: Array) -> Array:
    return a / power_in(scale >> 23 & 0xFF)


@function
def convert_stochastically(context: Context, a: Array, random: Array) -> Array:
    """The top random bits are added below the last place that is kept, and the sum is cut off."""
    type = context.result
    assert isinstance(type, Float)
    wide, lost_bits = a.astype(np.float64), F32.fraction_bits - type.fraction_bits
    last_place = np.maximum(np.frexp(wide)[1] - 1, type.least_exponent) - type.fraction_bits
    raised = wide + np.copysign(np.ldexp(random >> 32 - lost_bits, last_place - lost_bits), wide)
    cut = np.ldexp(np.trunc(np.ldexp(raised, -last_place)), last_place)
    return np.where(np.abs(cut) > type.largest, context.round(cut, type), narrow(cut, type, TOWARD_ZERO))
