"""Each operation of each type, uniform and divergent, on edge values against the host."""

import functools

import numpy as np
import pytest
from ml_dtypes import bfloat16

import wavesmith
from tests.compiler.snippets import Snippet, assert_gives, host_answers, inputs

INTEGERS = [
    "i8",
    "i16",
    "i24",
    "i32",
    "i48",
    "i64",
    "i128",
    "<2 x i16>",
    "<3 x i16>",
    "<4 x i8>",
    "<2 x i64>",
]
FLOATS = ["half", "float", "double", "<2 x half>", "<3 x half>", "<2 x float>"]


def bits_of(type):
    return int(type.rstrip(">").rpartition("i")[2])


def constant(type, number):
    return f"splat ({type.split()[-1][:-1]} {number})" if type[0] == "<" else str(number)


def like(type, element):
    return f"{type.rpartition(' ')[0]} {element}>" if type[0] == "<" else element


def call(name, operands="T %a, T %b", result="T"):
    return f"%r = call {result} @llvm.{name}({operands})"


def integer_lines(type):
    bits, k = bits_of(type), functools.partial(constant, type)
    yield from (f"%r = {op} T %a, %b" for op in ("add", "sub", "mul", "and", "xor"))
    for op in ("shl", "lshr", "ashr"):
        yield f"%n = and T %b, {k((1 << bits.bit_length() - 1) - 1)}; %r = {op} T %a, %n"
        yield f"%x = {op} T %a, {k(3)}; %y = {op} T %b, {k(bits - 3)}; %r = xor T %x, %y"
    for op in ("udiv", "urem", "sdiv", "srem"):
        yield f"%e = and T %b, {k(-2)}; %d = or T %e, {k(2)}; %r = {op} T %a, %d"
        quotients = [f"%q{at} = {op} T %a, {k(divisor)}" for at, divisor in enumerate((7, 14, -8, 100))]
        yield "; ".join([*quotients, "%x = add T %q0, %q1; %y = add T %q2, %q3; %r = xor T %x, %y"])
    yield from map(call, ("smin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"))
    yield from (call(name, "T %a, i1 false") for name in ("abs", "ctlz", "cttz"))
    yield from (call(name, "T %a") for name in ("ctpop", "bitreverse", *["bswap"] * (bits % 16 == 0)))
    if bits <= 64:
        yield from (call(name, "T %a, T %b, T %c") for name in ("fshl", "fshr"))
    for condition in ("eq", "ule", "sgt"):
        yield f"%p = icmp {condition} T %a, %b; %r = select {like(type, 'i1')} %p, T %b, T %c"
    for name in ("sadd", "usub", "umul", "smul") if type[0] != "<" and bits <= 64 else ():
        yield (
            f"%o = call {{T, i1}} @llvm.{name}.with.overflow(T %a, T %b); "
            f"%p = extractvalue {{T, i1}} %o, 1; %r = sext i1 %p to T"
        )


def float_lines(type):
    flag = like(type, "i1")
    yield from (f"%r = {op} T %a, %b" for op in ("fadd", "fsub", "fmul", "fdiv", "frem"))
    yield "%n = fneg T %a; %m = call T @llvm.fabs(T %b); %p = fmul T %n, %m; %r = fsub T %c, %p"
    yield from (call(name, "T %a") for name in ("sqrt", "floor", "ceil", "trunc", "rint", "round"))
    yield from map(call, ("copysign", "minimum", "maximum", "minimumnum"))
    yield call("fma", "T %a, T %b, T %c") if "half" not in type else call("fabs", "T %a")
    for condition in ("olt", "oge", "ule", "one", "uno"):
        yield f"%p = fcmp {condition} T %a, %b; %r = select {flag} %p, T %a, T %b"
    yield f"%p = call {flag} @llvm.is.fpclass(T %a, i32 171); %r = select {flag} %p, T %b, T %c"


def other_snippets():
    for integer in ("i8", "i32", "i64"):
        for float in ("half", "float", "double"):
            yield from (Snippet(integer, f"%r = {op} T %a to R", float) for op in ("uitofp", "sitofp"))
            yield from (
                Snippet(float, call(f"{op}.sat", "T %a", "R"), integer) for op in ("fptoui", "fptosi")
            )
    yield Snippet("double", "%r = fptrunc T %a to R", "half")
    yield Snippet("half", "%r = fpext T %a to R", "double")
    yield Snippet(
        "half",
        "%x = fpext T %a to R; %y = fpext T %b to R; %n = fneg R %y; "
        + call("fma", "R %x, R %n, R 2.0", "R"),
        "float",
    )
    yield Snippet(
        "i32",
        "%f = sitofp T %a to float; %n = srem T %b, 300; " + call("ldexp", "R %f, i32 %n", "R"),
        "float",
    )
    yield Snippet("<4 x i8>", "%r = sext T %a to R", "<4 x i32>")
    yield Snippet(
        "<4 x i32>", "%p = icmp slt T %a, %b; %m = bitcast <4 x i1> %p to i4; %r = zext i4 %m to R", "i32"
    )
    yield Snippet(
        "<2 x half>",
        "%s = shufflevector T %a, T %b, <2 x i32> <i32 1, i32 2>; "
        "%n = fneg T %s; %r = fadd T %n, splat (half 0xH4200)",
    )
    yield Snippet(
        "<2 x float>",
        "%s = shufflevector T %a, T poison, <2 x i32> <i32 1, i32 0>; %r = fmul T %s, splat (float 3.0)",
    )
    for type, element in (("<8 x i32>", "i32"), ("<4 x i16>", "i16"), ("<16 x i8>", "i8")):
        index = f"%e = extractelement T %b, i32 0; %i = and {element} %e, 3"
        yield Snippet(
            type,
            f"{index}; %x = extractelement T %a, {element} %i; "
            f"%r = insertelement T %c, {element} %x, {element} %i",
        )
        yield Snippet(type, call("vector.reduce.add", "T %a", "R"), element)


SNIPPETS = [Snippet(type, lines) for type in INTEGERS for lines in integer_lines(type)]
SNIPPETS += [Snippet(type, lines) for type in FLOATS for lines in float_lines(type)]
SNIPPETS += other_snippets()
GPUS = ["gfx700", "gfx803", "gfx942", "gfx1030", "gfx1201"]
answers = functools.cache(lambda: host_answers(SNIPPETS))


def check_operations(gpu, is_uniform, numbers):
    source = "".join(SNIPPETS[number].kernel(f"k{number}", is_uniform) for number in numbers)
    code = wavesmith.compile(source, gpu, verify_each=True)
    for number in numbers:
        assert_gives(SNIPPETS[number], code.kernels[f"k{number}"], answers()[number], is_uniform)


@pytest.mark.parametrize("gpu", GPUS)
@pytest.mark.parametrize("is_uniform", [False, True])
def test_operations(gpu, is_uniform):
    """Each GPU takes a share. tools/compiler_suite.py runs them all on all."""
    step = len(GPUS) if is_uniform else 3
    check_operations(gpu, is_uniform, range(GPUS.index(gpu) % step, len(SNIPPETS), step))


@pytest.mark.parametrize("gpu", ["gfx803", "gfx1100"])
@pytest.mark.parametrize("name", ["exp", "exp2", "exp10", "log", "log2", "log10"])
def test_transcendentals_are_close(gpu, name):
    snippet = Snippet("float", call(name, "T %a"))
    function = getattr(np, name, lambda x: 10**x)
    with np.errstate(all="ignore"):
        expected = function(snippet.values(inputs("float")[0]).astype(float)).astype(np.float32)
    np.testing.assert_allclose(snippet.run(snippet.compile(gpu)), expected, rtol=3e-7, atol=3e-45)


def test_powers_are_close():
    snippet = Snippet("float", call("pow"))
    with np.errstate(all="ignore"):
        base, exponent = (snippet.values(column).astype(float) for column in inputs("float")[:2])
        expected = np.power(base, exponent).astype(np.float32)
    is_inside = ~np.isfinite(expected) | (abs(expected) < 1e38)
    actual = snippet.run(snippet.compile("gfx942"))
    np.testing.assert_allclose(actual[is_inside], expected[is_inside], rtol=2e-5, atol=3e-45)


@pytest.mark.parametrize("gpu", ["gfx900", "gfx950"])
def test_bfloat_rounds_to_nearest_even(gpu):
    snippet = Snippet("float", "%h = fptrunc T %a to bfloat; %r = fpext bfloat %h to T")
    expected = snippet.values(inputs("float")[0]).astype(bfloat16).astype(np.float32)
    np.testing.assert_array_equal(snippet.run(snippet.compile(gpu)), expected)


@pytest.mark.parametrize("gpu", ["gfx803", "gfx1030"])
def test_division_is_exact_where_denormals_are_flushed(gpu):
    snippet = Snippet("float", "%r = fdiv T %a, %b")
    actual = snippet.run(snippet.compile(gpu, '"denormal-fp-math-f32"="preserve-sign,preserve-sign"'))

    def flushed(values):
        return np.where(abs(values) < np.finfo(np.float32).smallest_normal, values * 0, values)

    with np.errstate(all="ignore"):
        a, b = (flushed(snippet.values(column)) for column in inputs("float")[:2])
        np.testing.assert_array_equal(actual, flushed(a / b))
