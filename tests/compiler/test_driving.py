"""The command and its options, the generic IR's text, and what is refused."""

import numpy as np
import pytest

import wavesmith
from tests import kernels
from tests.references import ROOT
from wavesmith.cli import main
from wavesmith.compiler import PASSES, Compilation, Options

EXAMPLE = ROOT / "examples" / "average.ll"
GENERIC_PASSES = list(PASSES)[: list(PASSES).index("instruction-select")]


@pytest.mark.parametrize("name", GENERIC_PASSES)
def test_generic_ir_prints_and_parses_back(name):
    cases = [kernels.CASES[each] for each in ("nested_loops", "lookup_table", "packed_halves", "reduce_sum")]
    source = kernels.build("gfx1100", *cases, output="ir").read_text()
    code = wavesmith.compile(Compilation(source, options=Options(stop_after=name)).stopped, verify_each=True)
    for case in cases:
        case.check(code)


def test_arguments_are_described_as_by_clang():
    source = """kernel void v3(global float *restrict o, float a, global const volatile int *p,
    constant int *q, local int *l, global const int *restrict z) { *o = a + *p + *q + *l + *z; }"""
    ir, theirs = (
        kernels.clang(source, [*kernels.clang_options("gfx942", output=output), "-cl-kernel-arg-info"])
        for output in ("ir", "code")
    )
    ours, theirs = (code.kernels["v3"].metadata for code in (wavesmith.compile(ir), wavesmith.load(theirs)))
    for key in theirs.keys() - {".sgpr_count", ".vgpr_count"}:
        assert ours[key] == theirs[key]


def test_variables_with_any_name_and_of_any_size():
    source = """@exec = protected addrspace(1) global i32 5
    @"größe" = protected addrspace(1) global [8000000 x i32] zeroinitializer
    define amdgpu_kernel void @k(ptr addrspace(1) %out) {
      %a = load i32, ptr addrspace(1) @exec
      %b = atomicrmw add ptr addrspace(1) @"größe", i32 %a monotonic
      %c = load volatile i32, ptr addrspace(1) @"größe"
      store i32 %c, ptr addrspace(1) %out
      ret void
    }"""
    code, out = wavesmith.compile(source, "gfx1201"), np.zeros(1, np.int32)
    code.kernels["k"].run(out, groups=1, threads=3)
    assert out[0] == 15
    assert len(bytes(code)) < 20_000


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"size": 4', '"size": 0', "its access does not fit it"),
        ('"version": 6', '"version": 2', "version 2 is not supported"),
        ("G_XOR %", "G_XOR %9", "is missing or not defined"),
        (":s32 = G_XOR", ":s64 = G_XOR", "s32 does not go with s64"),
    ],
)
def test_damaged_generic_ir_is_refused(old, new, message):
    generic = Compilation(EXAMPLE.read_text(), "gfx900", options=Options(stop_after="translate")).stopped
    with pytest.raises(wavesmith.CompileError, match=message):
        wavesmith.compile(generic.replace(old, new))


def test_the_command(tmp_path, capsys):
    out = tmp_path / "average.co"
    options = ["--time-passes", "--trace-rules", "--verify-each", "--print-after", "all"]
    assert main(["compile", str(EXAMPLE), "--gpu", "gfx942", "-o", str(out), *options]) == 0
    assert out.read_bytes() == bytes(wavesmith.compile(EXAMPLE, "gfx942"))
    log = capsys.readouterr().err
    assert all(f"; After {name}\n" in log and f"%  {name}\n" in log for name in PASSES)
    assert "average.ll:13: instruction-select: pattern (IntegerPatterns.td:" in log

    assert main(["compile", str(EXAMPLE), "-o", str(out)]) == 1
    assert "a GPU must be named" in capsys.readouterr().err
    assert wavesmith.load(out).kernels["average"]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: ("; é\n" + text.strip()).encode("latin-1"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_files_as_editors_save_them(resave):
    assert bytes(wavesmith.compile(resave(EXAMPLE.read_text()), "gfx900")) == bytes(
        wavesmith.compile(EXAMPLE, "gfx900")
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("call void @again()", "`@again` is recursive"),
        ("call void %p()", "indirect calls"),
        ("%v = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 1)", "llvm.amdgcn.image.load.1d"),
        ("call void @printf()", "`@printf` is called, but is not defined"),
        ('call void asm "s_branch 4", ""()', "inline assembly that branches"),
        ('call void asm "v_mov_b32 v[4+5], 0", ""()', "by plain numbers"),
        ('call void asm "s_nop 0", "~{v900}"()', "`v900` do not exist"),
        ('call void asm "s_nop 0", "~{flat_scratch}"()', "the constraint `~{flat_scratch}`"),
        ("%v = call float @llvm.amdgcn.cvt.f32.fp8.e5m3(i32 %n, i32 0)", "fp8.e5m3` is not supported"),
        ("%v = call bfloat @llvm.amdgcn.rcp.bf16(bfloat 0xR4000)", "of `bf16` is not supported"),
        ('call void asm "v_nope", ""()', "in the inline assembly `v_nope`"),
        ("%v = alloca i32, i32 %n, addrspace(5)", "size that is not constant"),
        ("%v = load fp128, ptr %p", "fp128"),
        (
            "%v = call float @llvm.tan.f32(float %f)",
            "`llvm.tan.f32` is not supported",
        ),
        (
            "%v = call float @llvm.amdgcn.rcp.legacy(float %f)",
            "`llvm.amdgcn.rcp.legacy` of s32 is not supported",
        ),
        ("%v = call float @llvm.fma.f32(float %f, float %f, double 1.0)", "`llvm.fma` is malformed"),
        ("%v = fadd float %f, %later", "`%later` is not defined"),
    ],
)
def test_refusals_name_the_cause_at_its_line(line, message):
    ending = "store float %v, ptr %p\n" if " float" in line else ""
    source = f"define amdgpu_kernel void @k(ptr %p, i32 %n, float %f) {{\n  {line}\n{ending}ret void\n}}\n"
    source += "define void @again() {\ncall void @again()\nret void\n}\n"
    with pytest.raises(wavesmith.CompileError, match=message) as caught:
        wavesmith.compile(source, "gfx900", name="k.ll")
    assert str(caught.value.location) == ("k.ll:6:1" if "again" in line else "k.ll:2:3")


@pytest.mark.parametrize("number", [65519, 65520, -100_000, 2**31 - 1])
def test_a_constant_integer_too_large_for_a_half(number):
    body = f"%h = sitofp i32 {number} to half\nstore half %h, ptr addrspace(1) %p\nret void"
    code = wavesmith.compile(f"define amdgpu_kernel void @k(ptr addrspace(1) %p) {{\n{body}\n}}", "gfx942")
    result = np.zeros(1, np.float16)
    code.kernels["k"].run(result, threads=1)
    with np.errstate(over="ignore"):
        assert result[0] == np.float16(number)
