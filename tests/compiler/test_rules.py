"""Each combine rule: where it fires, where it must not, and that it changes no result on edge values."""

import io
import re
from typing import NamedTuple

import pytest

import wavesmith
from tests.compiler.snippets import Snippet
from tests.kernels.case import assert_same
from wavesmith.compiler import Compilation, Options

FLUSHING = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"'
LESS = "%p = icmp slt T %a, %b"
# The products of small whole numbers are exact, so that rounding once or twice is the same.
WHOLE = "; ".join(f"%i{x} = trunc T %{x} to i8; %f{x} = sitofp i8 %i{x} to float" for x in "abc")
NUMBER = "%x = fadd T %a, %b"
ELEMENT = "%q = getelementptr i8, ptr addrspace(1) %in.a"
BYTE = "%m = and T %a, 252; " + ELEMENT + ", i32 %m"


class Example(NamedTuple):
    """`[x|y]` in the lines is x where the rule fires, and y where it must not."""

    type: str
    lines: str
    result: str = ""
    gpus: tuple[str, str] = "gfx900", "gfx900"
    attributes: str = ""
    is_approximate: bool = False

    def snippet(self, side):
        return Snippet(self.type, re.sub(r"\[([^]]*)\|(.*?)\]", rf"\{side + 1}", self.lines), self.result)


def clamp(kind, least, most):
    return f"%m = call T @llvm.{kind[0]}(T %x, T {least}); %r = call T @llvm.{kind[1]}(T %m, T {most})"


EXAMPLES = {
    "right_identity_zero": Example("i32", "%r = sub T [%a, 0|0, %a]"),
    "right_identity_one": Example("i32", "%r = sdiv T %a, [1|3]"),
    "absorb_zero": Example("i32", "%r = mul T %a, [0|5]"),
    "absorb_ones": Example("i32", "%r = or T %a, [-1|-2]"),
    "same_operands": Example("i32", "%r = and T %a, [%a|%b]"),
    "self_cancel": Example("i32", "%r = xor T %a, [%a|%b]"),
    "select_same": Example("i32", LESS + "; %r = select i1 %p, T %c, T [%c|%a]"),
    "select_constant": Example("i32", LESS + "; %r = select i1 [false|%p], T %c, T %a"),
    "redundant_and": Example("i32", "%s = lshr T %a, [24|23]; %r = and T %s, 255"),
    "redundant_sext_inreg": Example(
        "i32", "%s = ashr T %a, [24|23]; %t = trunc T %s to i8; %r = sext i8 %t to T"
    ),
    "known_compare": Example("i32", "%m = and T %a, 7; %p = icmp slt T %m, [8|7]; %r = zext i1 %p to T"),
    "undef_to_zero": Example("i32", "%u = and T %a, [undef|%b]; %r = or T %u, %a"),
    "undef_to_ones": Example("i32", "%u = or T %a, [undef|%b]; %r = and T %u, %a"),
    "propagate_undef": Example(
        "i32", "%u = add T %a, [undef|%b]; %p = icmp eq T %row, -1; %r = select i1 %p, T %u, T %c"
    ),
    "select_undef": Example("i32", "%p = icmp ne T %a, 12345; %r = select i1 %p, T %c, T [undef|%a]"),
    "not_compare": Example(
        "float", "%p = fcmp olt T %a, %b; %q = fcmp olt T %b, %c; %r = xor i1 %p, [true|%q]", "i1"
    ),
    "compare_of_select": Example(
        "i32", LESS + "; %s = select i1 %p, T 4, T 9; %r = icmp eq T %s, [9|5]", "i1"
    ),
    "select_not": Example(
        "i32",
        "%p = trunc T %a to i1; %q = trunc T %b to i1; %o = and i1 %p, %q; "
        "%n = xor i1 %o, [true|%p]; %r = select i1 %n, T %b, T %c",
    ),
    "invert_branch": Example(
        "i32",
        "%p = trunc T %a to i1; %q = trunc T %b to i1; %o = and i1 %p, %q; "
        "%n = xor i1 %o, [true|%p]; br i1 %n, label %t, label %j; t:; br label %j; j:; "
        "%r = phi T [%b, %t], [%c, %entry]",
    ),
    "constant_chain": Example("i32", "%s = lshr T %a, 20; %r = lshr T %s, [11|12]"),
    "mul_to_shl": Example("i64", "%r = mul T %a, [256|257]"),
    "shifts_to_field": Example("i32", "%s = shl T %a, [9|21]; %r = ashr T %s, 20"),
    "shifts_to_mask": Example("i32", "%s = lshr T %a, 16; %r = shl T %s, [16|15]"),
    "shifted_out_mask": Example("i32", "%m = and T %a, [65535|32767]; %r = shl T %m, 16"),
    "unread_bits": Example("i32", "%n = and T %b, [31|15]; %r = shl T %a, %n"),
    "narrow_shift": Example("i64", "%r = ashr T %a, [33|31]"),
    "narrow_low_dword": Example("i64", "%s = [sub|xor] T %a, %b; %r = trunc T %s to R", "i32"),
    "narrow_sum": Example("i64", "%h = and T %a, [-4294967296|-2147483648]; %r = add T %h, %b"),
    "narrow_compare": Example(
        "i32", "%x = sext T %a to i64; %y = [sext|zext] T %b to i64; %r = icmp ult i64 %x, %y", "i1"
    ),
    "mul_to_mul24": Example("i32", "%x = ashr T %a, [8|7]; %y = ashr T %b, 8; %r = mul T %x, %y"),
    "int_minmax_to_med3": Example("i32", "%x = freeze T %a; " + clamp(("smax", "smin"), -5, "[300|-6]")),
    "ptr_add_immed_chain": Example(
        "i32",
        ELEMENT + ", i32 [8|%row]; %s = getelementptr i8, ptr addrspace(1) %q, i32 4; "
        "%r = load T, ptr addrspace(1) %s, align 1",
    ),
    "ptr_add_constant_last": Example(
        "i32",
        "%m = or T %a, -8; %i = add [nsw|] T %m, 9; %z = [sext|zext] T %i to i64; "
        + ELEMENT
        + ", i64 %z; %r = load T, ptr addrspace(1) %q, align 1",
    ),
    "extending_load": Example(
        "i32", BYTE + "; %v = load [|volatile] i8, ptr addrspace(1) %q; %r = sext i8 %v to T"
    ),
    "fcmp_select_to_fmin_fmax_legacy": Example(
        "float", "%p = fcmp olt T %a, %b; %r = select i1 %p, T %a, T %b", gpus=("gfx700", "gfx803")
    ),
    "uchar_to_float": Example("i32", "%m = and T %a, [255|511]; %r = uitofp T %m to R", "float"),
    "cvt_f32_ubyteN": Example("i32", "%s = lshr T %a, [24|25]; %r = uitofp T %s to R", "float"),
    "div_sqrt_to_rsq": Example(
        "float", "%s = call [afn|] T @llvm.sqrt(T %a); %r = fdiv afn T 1.0, %s", is_approximate=True
    ),
    "rcp_sqrt_to_rsq": Example(
        "float",
        "%s = call [contract|] T @llvm.amdgcn.sqrt(T %a); %r = call contract T @llvm.amdgcn.rcp(T %s)",
        is_approximate=True,
    ),
    "redundant_canonicalize": Example(
        "float",
        NUMBER + "; %p = fcmp olt T %a, %c; %s = select i1 %p, T %x, T [1.5|%c]; "
        "%r = call T @llvm.canonicalize(T %s)",
    ),
    "fneg_fneg": Example("double", "%n = [fneg T %a|call T @llvm.fabs(T %a)]; %r = fneg T %n"),
    "fabs_of_sign": Example("half", "%n = [fneg T %a|fadd T %a, %b]; %r = call T @llvm.fabs(T %n)"),
    "fneg_fmul": Example("float", "%p = [fmul|fsub] T %a, %b; %r = fneg T %p"),
    "fneg_fadd": Example("float", "%s = fadd [nsz|] T %a, %b; %n = fneg T %s; %r = fadd T %n, 0.0"),
    "fneg_fma": Example(
        "float", "%s = call [nsz|] T @llvm.fma(T %a, T %b, T %c); %n = fneg T %s; %r = fadd T %n, 0.0"
    ),
    "fadd_fmul_to_fma": Example(
        "i32", WHOLE + "; %p = fmul [contract|] R %fa, %fb; %r = fadd contract R %fc, %p", "float"
    ),
    "fsub_fmul_to_fma": Example(
        "i32", WHOLE + "; %p = fmul contract R %fa, %fb; %r = fsub [contract|] R %p, %fc", "float"
    ),
    "fsub_from_fmul_to_fma": Example(
        "i32",
        WHOLE + "; %p = fmul contract R %fa, %fb; %r = fsub contract R %fc, %p",
        "float",
        ("gfx900", "gfx803"),
    ),
    "fadd_fmul_to_mad": Example(
        "float", "%p = fmul T %a, %b; %r = fadd T %p, %c", "", ("gfx803", "gfx942"), FLUSHING
    ),
    "fp_minmax_to_clamp": Example("float", NUMBER + "; " + clamp(("maxnum", "minnum"), "0.0", "[1.0|2.0]")),
    "fp_minmax_to_med3": Example(
        "float", NUMBER + "; " + clamp(("[maxnum|minnum]", "[minnum|maxnum]"), "[-2.5|3.0]", "[3.0|-2.5]")
    ),
}


def fired(source, gpu, **options):
    log = io.StringIO()
    Compilation(source, gpu, options=Options(trace_rules=True, log=log, **options))
    lines = source.split("\n")
    found = re.findall(r":(\d+): \w+-combiner: (\w+)", log.getvalue())
    return {rule for number, rule in found if not lines[int(number) - 1].startswith("%at.")}


def test_every_rule_has_an_example():
    assert set(EXAMPLES) == set(wavesmith.target("gfx900").tables.description.frozen["compiler"]["rules"])


@pytest.mark.parametrize("rule", EXAMPLES)
def test_rule(rule):
    example = EXAMPLES[rule]
    enabled = [rule, *["uchar_to_float"] * (rule == "cvt_f32_ubyteN")]
    for side, gpu in enumerate(example.gpus):
        source = example.snippet(side).kernel(attributes=example.attributes)
        assert (rule in fired(source, gpu, only_enable_rules=enabled)) == (side == 0)

    snippet, gpu = example.snippet(0), example.gpus[0]
    changed, plain = (
        snippet.run(
            snippet.compile(gpu, example.attributes, only_enable_rules=enabled, disable_rules=disabled)
        )
        for disabled in ([], [rule])
    )
    if example.is_approximate:
        assert changed == pytest.approx(plain, rel=3e-7, nan_ok=True)
    else:
        assert_same(changed, plain)


@pytest.mark.parametrize("condition", ["olt", "ole", "ogt", "oge", "ult", "ule", "ugt", "uge"])
@pytest.mark.parametrize("choices", ["T %a, T %b", "T %b, T %a"])
def test_legacy_extremes_keep_nans_and_zeros(condition, choices):
    snippet = Snippet("float", f"%p = fcmp {condition} T %a, %b; %r = select i1 %p, {choices}")
    assert_same(snippet.run(snippet.compile("gfx700")), snippet.run(snippet.compile("gfx900")))
    with_nsz = Snippet("float", snippet.lines.replace("select", "select nsz")).kernel()
    assert "fcmp_select_to_fmin_fmax_legacy" in fired(with_nsz, "gfx700")


def test_a_group_stands_for_its_rules():
    source = EXAMPLES["fadd_fmul_to_fma"].snippet(0).kernel()
    assert "fadd_fmul_to_fma" in fired(source, "gfx900")
    assert "fadd_fmul_to_fma" not in fired(source, "gfx900", disable_rules=["common_combines"])
    assert fired(source, "gfx900", only_enable_rules=["fma_combines"]) == {"fadd_fmul_to_fma"}
    with pytest.raises(wavesmith.CompileError, match="did you mean `fneg_fmul`"):
        wavesmith.compile(source, "gfx900", disable_rules=["fneg_mul"])
