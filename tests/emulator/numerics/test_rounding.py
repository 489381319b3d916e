"""Arithmetic in every rounding mode, against exact fractions."""

from fractions import Fraction

import numpy as np
import pytest

from tests.emulator.snippets import kernel_of, run
from tests.kernels.case import Inputs, assert_same
from wavesmith.emulator.functions import Context, chain
from wavesmith.emulator.numerics.formats import type_named

NEAREST, UPWARD, DOWNWARD, TOWARD_ZERO = MODES = range(4)
DTYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64}


def rounded(exact, dtype, mode):
    """Of a fraction that is not zero."""
    limits, size = np.finfo(dtype), abs(exact)
    power = size.numerator.bit_length() - size.denominator.bit_length()
    power -= size < Fraction(2) ** power
    unit = Fraction(2) ** (max(power, limits.minexp) - limits.nmant)
    is_away = mode == (UPWARD if exact > 0 else DOWNWARD)
    units = round(size / unit) if mode == NEAREST else -(-size // unit) if is_away else size // unit
    if units * unit > Fraction(float(limits.max)):
        result = np.inf if mode == NEAREST or is_away else limits.max
    else:
        result = float(units * unit)
    return dtype(result if exact > 0 else -result)


def product_sum(a, b, c, mode):
    dtype = type(a)
    if not np.isfinite([a, b, c]).all():
        return c if np.isfinite([a, b]).all() else a * b + c
    exact = Fraction(float(a)) * Fraction(float(b)) + Fraction(float(c))
    if exact:
        return rounded(exact, dtype, mode)
    signs = np.signbit(a) ^ np.signbit(b), np.signbit(c)
    return dtype(-0.0 if (any if mode == DOWNWARD else all)(signs) else 0.0)


def hard_triples(dtype, count=500):
    """Random bits, sums that cancel, products at a tie that the addend breaks, and tiny results."""
    inputs, limits = Inputs(1), np.finfo(dtype)
    a, b = inputs.normal(dtype, (2, count))
    short = [inputs.between(dtype, count, 1, 1 << limits.nmant // 2 + 2) for _ in range(2)]
    nudge = inputs.normal(dtype, count) * dtype(2.0 ** max(-2 * limits.nmant, limits.minexp))
    root = dtype(2.0 ** (limits.minexp // 2))
    half_step = dtype(0.5) + limits.eps * inputs.between(dtype, count, -1, 2)
    tiny = limits.smallest_subnormal * inputs.between(dtype, count, -9, 9)
    return [
        [inputs.extreme(dtype, count) for _ in range(3)],
        [a, b, -a * b],
        [*short, nudge],
        [a * root, b * root, nudge * limits.smallest_normal],
        [tiny, half_step, tiny[::-1]],
        [1 + limits.eps * short[0] % 8, (1 - limits.eps * short[0] % 8) * limits.eps / 2, a],
    ]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", DTYPES)
@np.errstate(all="ignore")
def test_fused_multiply_add_rounds_once(name, mode):
    fused = chain(["fused_multiply_add"], Context(type_named(name), type_named(name), mode * 5))
    for triple in hard_triples(DTYPES[name]):
        expected = np.array([product_sum(*each, mode) for each in zip(*triple, strict=True)])
        assert_same(fused(*(each.reshape(1, -1) for each in triple))[0], expected)


@pytest.mark.parametrize("mode", MODES)
@np.errstate(all="ignore")
def test_instructions_follow_the_mode_of_their_width(mode):
    inputs = Inputs(2)
    (a, b), (x, y), whole = inputs.normal("f4", (2, 32)), inputs.normal("f8", (2, 32)), inputs.bits("i4", 32)
    other = 3 - mode
    result = run(
        "gfx1030",
        f"s_round_mode {mode | other << 2}; v_add_f32 v10, v1, v2; v_mul_f32 v11, v1, v2;"
        "v_cvt_f32_i32 v12, v3;"
        "v_cvt_f32_f64 v13, v[4:5]; v_cvt_f16_f32 v14, v1; v_mul_f64 v[16:17], v[4:5], v[6:7]",
        v1=a,
        v2=b,
        v3=whole,
        v4=x,
        v6=y,
    )
    a, b, x, y, whole = ([Fraction(each) for each in array.tolist()] for array in (a, b, x, y, whole))
    for actual, exact, rounding in [
        (result.floats("v10"), np.add(a, b), mode),
        (result.floats("v11"), np.multiply(a, b), mode),
        (result.floats("v12"), whole, mode),
        (result.floats("v13"), x, mode),
        (result.halves("v14")[0], a, other),
        (result.wide("v16", np.float64), np.multiply(x, y), other),
    ]:
        assert_same(actual, np.array([rounded(each, actual.dtype.type, rounding) for each in exact]))


@pytest.mark.parametrize(
    ("mode", "expected"), [(0, [0, 0]), (1, [2.0**-100, 0]), (2, [0, 2.0**-130]), (3, [2.0**-100, 2.0**-130])]
)
def test_denormal_modes(mode, expected):
    text = "v_mul_f32 v3, v1, v2; v_mad_f32 v4, v1, v2, 0"
    factors = {"v1": [2.0**-130, 2.0**-100], "v2": [2.0**30, 2.0**-30]}
    result = run("gfx900", text, directives={"float_denorm_mode_32": mode}, **factors)
    assert result.floats("v3")[:2].tolist() == expected
    assert not result["v4"].any()


def test_waves_keep_their_own_modes():
    kernel = kernel_of(
        "gfx900",
        """s_load_dwordx2 s[4:5], s[0:1], 0
        s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s2
        v_mov_b32 v1, 0x33c00000
        v_add_f32 v1, 1.0, v1
        v_lshlrev_b32 v0, 2, s2
        global_store_dword v0, v1, s[4:5]
        s_endpgm""",
    )
    sums = np.zeros(4, np.uint32)
    kernel.run(sums, groups=4, threads=64)
    assert (sums - 0x3F800000).tolist() == [1, 1, 0, 0]
