"""Each limit lets through what is at it and refuses what is past it, and past faults stay mended."""

import numpy as np
import pytest

import wavesmith
from wavesmith.compiler import limits
from wavesmith.compiler.allocating import liveness
from wavesmith.compiler.legalizing import legalizer


def module(body, before="", parameters=""):
    return f"{before}\ndefine amdgpu_kernel void @k(ptr %p{parameters}) {{\n{body}\nret void\n}}\n"


def copying(type, before=""):
    return module(f"%v = load volatile {type}, ptr %p\nstore {type} %v, ptr %p", before)


def named_types(count):
    return copying(
        "%t0", "".join(f"%t{at} = type {{ %t{at + 1} }}\n" for at in range(count)) + f"%t{count} = type i8"
    )


def nested_constant(count):
    return module(f"store ptr {'getelementptr (i8, ptr ' * count}null{', i64 1)' * count}, ptr %p")


def calls(depth, times=1):
    callers = (
        f"define void @f{at}() {{\n" + f"call void @f{at + 1}()\n" * times + "ret void\n}\n"
        for at in range(1, depth)
    )
    return module("call void @f1()", "".join(callers) + f"define void @f{depth}() {{\nret void\n}}")


def variable(type, align=4):
    return module("store ptr @g, ptr %p", f"@g = global {type} zeroinitializer, align {align}")


LIMITS = {
    "integer": (lambda n: copying(f"i{n}"), limits.WIDEST_INTEGER, "at most 1024 bits"),
    "vector": (lambda n: copying(f"<{n} x i8>"), limits.LONGEST_VECTOR, "a vector has 1 to"),
    "vector bits": (lambda n: copying(f"<{n} x i64>"), limits.WIDEST_VECTOR // 64, "a vector has 1 to"),
    "array": (lambda n: copying(f"[{n} x {{}}]"), limits.MOST_MEMBERS, "at most 4,096 members"),
    "type": (lambda n: copying("[1 x " * n + "i8" + "]" * n), limits.DEEPEST_NESTING, "nested more than 50"),
    "named type": (named_types, limits.DEEPEST_NESTING, "nested more than 50"),
    "constant": (nested_constant, limits.DEEPEST_NESTING, "nested more than 50"),
    "calls": (calls, limits.DEEPEST_CALLS, "nested more than 100"),
    "variable": (lambda n: variable(f"[{n} x i8]"), limits.LARGEST_VARIABLE, "a variable has at most"),
    "private": (
        lambda n: module(f"%a = alloca [{n} x i8], addrspace(5)"),
        limits.MOST_SCRATCH,
        "private memory",
    ),
    "arguments": (
        lambda n: module("", "", f", ptr addrspace(4) byref([{n - 8} x i8]) %a"),
        limits.MOST_ARGUMENT_BYTES,
        "arguments take at most",
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_limit(name):
    make, most, message = LIMITS[name]
    assert wavesmith.compile(make(most), "gfx942").kernels["k"]
    for count in (most + 1, most * 100):
        with pytest.raises(wavesmith.CompileError, match=message):
            wavesmith.compile(make(count), "gfx942")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (calls(60, times=2), "with its calls inlined"),
        (variable("i8", 2 * limits.LARGEST_ALIGNMENT), "aligned to"),
        (copying("%t", "%t = type { %t }"), "no known layout"),
        (module("%v = call i8 @llvm.abs({} zeroinitializer, i1 true)"), "of an array or a struct"),
        (module("%v = add float 1.0, 2.0"), "needs an integer type"),
        (module("%v = fadd i7 1, 2"), "needs a floating-point type"),
        (module("%v = fptrunc half 1.0 to double"), "`fptrunc` is malformed"),
        (module("store i8 0, ptr %p, align 0"), "a power of two"),
        (module("store ptr @g, ptr %p", '@g = global [2 x i8] c"abc"'), "a string of 3 bytes"),
        ('generic {"gpu": "gfx900"}\nkernel {"lds_size": ' + "9" * 30 + "}", "more than 64 bits"),
        ('generic {"gpu": "gfx900"}\nkernel ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:24],
)
def test_refusal(source, message):
    with pytest.raises(wavesmith.CompileError, match=message):
        wavesmith.compile(source, "gfx942")


def test_expansion_is_limited(monkeypatch):
    monkeypatch.setattr(legalizer, "MOST_NODES_ADDED", 1000)
    with pytest.raises(wavesmith.CompileError, match="expand into over 1,000"):
        wavesmith.compile(
            module("%v = load i1024, ptr %p\n%w = mul i1024 %v, %v\nstore i1024 %w, ptr %p"), "gfx900"
        )


def test_liveness_is_limited(monkeypatch):
    monkeypatch.setattr(liveness, "MOST_CROSSINGS", 2)
    loop = "br label %l\nl:\n%c = load volatile i1, ptr %p\nbr i1 %c, label %l, label %e\ne:"
    with pytest.raises(wavesmith.CompileError, match="live into blocks over 2"):
        wavesmith.compile(module(loop), "gfx900")


def test_metadata_may_nest_to_any_depth():
    chain = "".join(f"!{at} = !{{!{at + 1}}}\n" for at in range(5000)) + "!5000 = " + "!{" * 5000 + "}" * 5000
    assert wavesmith.compile(module("%v = load i8, ptr %p, !range !5000, !tbaa !0", chain), "gfx900").kernels[
        "k"
    ]


def test_a_long_chain_of_variables_with_gaps():
    link = "@g{} = addrspace(1) global {{ i8, [999 x i32], ptr }} {{ i8 {}, [999 x i32] undef, ptr {} }}\n"
    chain = "".join(link.format(at, at % 100, f"@g{(at + 1) % 1500}") for at in range(1500))
    body = (
        "%a = getelementptr i8, ptr addrspace(1) @g6, i32 4000\n%b = load ptr, ptr addrspace(1) %a\n"
        "%v = load i8, ptr %b\nstore i8 %v, ptr %p"
    )
    out = np.zeros(1, np.uint8)
    wavesmith.compile(module(body, chain), "gfx900").kernels["k"].run(out, groups=1, threads=1)
    assert out[0] == 7
