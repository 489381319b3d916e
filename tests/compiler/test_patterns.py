"""Fragments from both of their spellings, intrinsics against llc's code, and what patterns fold."""

import re
import subprocess

import pytest

import wavesmith
from tests.compiler.snippets import Snippet
from tests.kernels.case import assert_same
from tests.references import llvm_tool
from wavesmith.compiler import Compilation, Options

F1, F2, F3 = "float %a", "float %a, float %b", "float %a, float %b, float %c"
I1, I2, I3 = "i32 %a", "i32 %a, i32 %b", "i32 %a, i32 %b, i32 %c"
# The target node, the intrinsic with its result and operands, a GPU that has it, and its instruction.
FRAGMENTS = [
    ("RCP", "float @llvm.amdgcn.rcp", F1, "gfx900", "v_rcp_f32"),
    ("RCP_LEGACY", "float @llvm.amdgcn.rcp.legacy", F1, "gfx700", "v_rcp_legacy_f32"),
    ("RSQ", "half @llvm.amdgcn.rsq", "half %a", "gfx1100", "v_rsq_f16"),
    ("RSQ_CLAMP", "double @llvm.amdgcn.rsq.clamp", "double %a", "gfx700", "v_rsq_clamp_f64"),
    ("SIN", "float @llvm.amdgcn.sin", F1, "gfx942", "v_sin_f32"),
    ("COS", "float @llvm.amdgcn.cos", F1, "gfx803", "v_cos_f32"),
    ("FRACT", "double @llvm.amdgcn.fract", "double %a", "gfx1030", "v_fract_f64"),
    ("LDEXP", "float @llvm.ldexp", "float %a, i32 %row", "gfx900", "v_ldexp_f32"),
    ("CLASS", "i1 @llvm.amdgcn.class", "float %a, i32 %row", "gfx900", "v_cmp_class_f32"),
    ("FMED3", "float @llvm.amdgcn.fmed3", F3, "gfx950", "v_med3_f32"),
    ("DIV_FIXUP", "float @llvm.amdgcn.div.fixup", F3, "gfx900", "v_div_fixup_f32"),
    ("DIV_FMAS", "float @llvm.amdgcn.div.fmas", F3 + ", i1 false", "gfx1201", "v_div_fmas_f32"),
    ("SFFBH", "i32 @llvm.amdgcn.sffbh", I1, "gfx900", "v_ffbh_i32"),
    ("FFBH_U32", "i32 @llvm.ctlz", I1 + ", i1 true", "gfx900", "v_ffbh_u32"),
    ("FFBL_B32", "i32 @llvm.cttz", I1 + ", i1 true", "gfx900", "v_ffbl_b32"),
    ("CVT_PKRTZ", "<2 x half> @llvm.amdgcn.cvt.pkrtz", F2, "gfx90a", "v_cvt_pkrtz_f16_f32"),
    ("CVT_PKNORM_I16", "<2 x i16> @llvm.amdgcn.cvt.pknorm.i16", F2, "gfx900", "v_cvt_pknorm_i16_f32"),
    ("CVT_PKNORM_U16", "<2 x i16> @llvm.amdgcn.cvt.pknorm.u16", F2, "gfx700", "v_cvt_pknorm_u16_f32"),
    ("CVT_PK_I16", "<2 x i16> @llvm.amdgcn.cvt.pk.i16", I2, "gfx900", "v_cvt_pk_i16_i32"),
    ("CVT_PK_U16", "<2 x i16> @llvm.amdgcn.cvt.pk.u16", I2, "gfx1100", "v_cvt_pk_u16_u32"),
    ("FMAD_FTZ", "float @llvm.amdgcn.fmad.ftz", F3, "gfx803", "v_ma[dc]_f32"),
    ("MUL_I24", "i32 @llvm.amdgcn.mul.i24", I2, "gfx900", "v_mul_i32_i24"),
    ("MUL_U24", "i32 @llvm.amdgcn.mul.u24", I2, "gfx900", "v_mul_u32_u24"),
    ("MULHI_I24", "i32 @llvm.amdgcn.mulhi.i24", I2, "gfx900", "v_mul_hi_i32_i24"),
    ("MULHI_U24", "i32 @llvm.amdgcn.mulhi.u24", I2, "gfx900", "v_mul_hi_u32_u24"),
    ("SBFE", "i32 @llvm.amdgcn.sbfe", I3, "gfx900", "v_bfe_i32"),
    ("UBFE", "i32 @llvm.amdgcn.ubfe", I3, "gfx900", "v_bfe_u32"),
    ("FMUL_LEGACY", "float @llvm.amdgcn.fmul.legacy", F2, "gfx90a", "v_mul_legacy_f32"),
    (
        "FDOT2",
        "float @llvm.amdgcn.fdot2",
        "<2 x half> %a, <2 x half> %b, float 1.0, i1 true",
        "gfx942",
        "v_dot2_f32_f16",
    ),
    ("PERM", "i32 @llvm.amdgcn.perm", I3, "gfx803", "v_perm_b32"),
]


def calling(callee, operands):
    return Snippet(operands.partition(" %")[0], f"%r = call {callee}({operands})", callee.partition(" @")[0])


def assembly(source, gpu):
    return Compilation(source, gpu).assembly()


def by_llc(source, gpu):
    command = [llvm_tool("llc"), "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={gpu}", "-filetype=obj"]
    done = subprocess.run(command, input=source.encode(), capture_output=True, check=True)
    return wavesmith.load(done.stdout).linked().kernels["snippet"]


@pytest.mark.parametrize(("node", "callee", "operands", "gpu", "instruction"), FRAGMENTS)
def test_fragment_is_selected_from_both_spellings(node, callee, operands, gpu, instruction):
    snippet = calling(callee, operands)
    generic = Compilation(snippet.kernel(), gpu, options=Options(stop_after="translate")).stopped
    respelled, count = re.subn(r"int_amdgcn_\w+|G_CT[LT]Z_ZERO_UNDEF|G_FLDEXP", "G_AMDGPU_" + node, generic)
    assert count == 1
    assert re.search(instruction, assembly(generic, gpu))
    assert assembly(respelled, gpu) == assembly(generic, gpu)
    assert_same(snippet.run(snippet.compile(gpu)), snippet.run(by_llc(snippet.kernel(), gpu)))


RESOURCE = (
    "%d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr "
    "addrspace(1) %{}, i16 0, i64 32768, i32 822243328)"
)
BUFFER = "ptr addrspace(8) %d, i32 %o, i32 0, i32 1"
OFFSET = "%m = shl i32 %row, 5; %o = add i32 %m, 16"
LIKE_LLC = [
    Snippet("i32", "%r = call T @llvm.amdgcn.wave.reduce.umax(T %a, i32 1)"),
    Snippet("i32", "%r = call i64 @llvm.amdgcn.mul.i24(T %a, T %b)", "i64"),
    Snippet("i16", "%n = and T %b, 15; %r = call T @llvm.sshl.sat(T %a, T %n)"),
    Snippet(
        "i64",
        '%p = call {T, i32} asm "v_lshlrev_b64 $0, $4, $0\\0Av_xor_b32 $1, $3, $3", "=v,=&v,0,v,n"'
        "(T %a, i32 %row, i32 3); %r = extractvalue {T, i32} %p, 0",
    ),
    Snippet("i32", "%r = call T @llvm.amdgcn.update.dpp(T %a, T %b, i32 27, i32 5, i32 9, i1 false)"),
    Snippet("i32", "%r = call T @llvm.amdgcn.update.dpp(T %a, T %b, i32 275, i32 15, i32 15, i1 true)"),
    Snippet("i32", "%r = call T @llvm.amdgcn.update.dpp(T 0, T %b, i32 275, i32 15, i32 15, i1 false)"),
    Snippet("i64", "%r = call T @llvm.amdgcn.readlane(T %a, i32 7)"),
    Snippet(
        "i32",
        "%l = call T @llvm.amdgcn.readfirstlane(T %b); %n = and T %l, 31; "
        "%r = call T @llvm.amdgcn.writelane(T %l, T %n, T %a)",
    ),
    Snippet("i32", "%r = call T @llvm.amdgcn.udot4(T %a, T %b, T %c, i1 false)"),
    Snippet("i32", "%r = call T @llvm.amdgcn.sdot4(T %a, T %b, T %c, i1 true)"),
    Snippet("i32", "%r = call T @llvm.amdgcn.sad.u8(T %a, T %b, T %c)"),
    Snippet(
        "<3 x i32>",
        f"{RESOURCE.format('in.b')}; {OFFSET}; %r = call T @llvm.amdgcn.raw.ptr.buffer.load({BUFFER})",
    ),
    Snippet(
        "i16",
        f"{RESOURCE.format('out')}; %o = shl i32 %row, 5; "
        f"call void @llvm.amdgcn.raw.ptr.buffer.store(T %a, {BUFFER}); "
        f"%r = call T @llvm.amdgcn.raw.ptr.buffer.load({BUFFER})",
    ),
    Snippet(
        "i32",
        f"{RESOURCE.format('out')}; {OFFSET}; "
        f"%x = call T @llvm.amdgcn.raw.ptr.buffer.atomic.add(T %a, {BUFFER[:-1]}0); "
        f"%r = call T @llvm.amdgcn.raw.ptr.buffer.atomic.swap(T %x, {BUFFER[:-1]}0)",
    ),
    Snippet(
        "i32",
        f"{RESOURCE.format('in.c')}; %o = shl i32 %row, 5; "
        f"%x = call T @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap(T %a, T %c, {BUFFER[:-1]}0); "
        "%y = load volatile T, ptr addrspace(1) %at.c; %r = sub T %x, %y",
    ),
    # Each lane has its own descriptor, and some lanes share a scalar offset.
    Snippet(
        "<2 x i32>",
        f"{RESOURCE.format('at.b').replace('32768', '32')}; %s = and i32 %row, 12; "
        "%v = call T @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %d, i32 0, i32 %s, i32 0); "
        "call void @llvm.amdgcn.raw.ptr.buffer.store(T %a, ptr addrspace(8) %d, i32 0, i32 0, i32 1); "
        "%w = load volatile T, ptr addrspace(1) %at.b; %r = sub T %v, %w",
    ),
    Snippet(
        "i32",
        'call void asm sideeffect "v_xor_b32 v0, $0, $1", "v,{v3},~{v0}"(T %a, T %b); '
        '%s = call T asm sideeffect "s_mov_b32 s5, 77", "={s5}"(); '
        '%x = call T asm sideeffect "v_xor_b32 v2, $1, v2", "={v2},s,{v2}"(T %s, T %c); %r = sub T %x, %row',
    ),
    Snippet(
        "<8 x i16>",
        "%m = icmp slt T %a, %b; %r = call R @llvm.experimental.cttz.elts(<8 x i1> %m, i1 0)",
        "i32",
    ),
    Snippet(
        "<4 x i16>",
        "%m = icmp slt T %a, %b; %p = icmp ult i32 %row, 700; "
        "%i = insertelement <4 x i1> poison, i1 %p, i32 0; "
        "%all = shufflevector <4 x i1> %i, <4 x i1> poison, <4 x i32> zeroinitializer; "
        "call void @llvm.masked.store(T %a, ptr addrspace(1) align 8 %at.c, <4 x i1> %m); "
        "%v = call T @llvm.masked.load(ptr addrspace(1) align 8 %at.c, <4 x i1> %all, T %b); "
        "%each = getelementptr i16, ptr addrspace(1) %at.b, <4 x i32> <i32 3, i32 0, i32 1, i32 1>; "
        "%r = call T @llvm.masked.gather(<4 x ptr addrspace(1)> align 2 %each, <4 x i1> %m, T %v)",
    ),
    *(
        Snippet(
            type,
            f'%x = atomicrmw {op} ptr addrspace(1) %at.a, T %b syncscope("agent") acq_rel; '
            "%r = load atomic T, ptr addrspace(1) %at.a seq_cst, align 8",
        )
        for type, op in (
            ("i8", "add"),
            ("i64", "udec_wrap"),
            ("i32", "nand"),
            ("i16", "max"),
            ("double", "fadd"),
        )
    ),
]


@pytest.mark.parametrize("gpu", ["gfx90a", "gfx942", "gfx1030", "gfx1201"])
def test_intrinsics_and_atomics_do_what_they_do_with_llc(gpu):
    for snippet in LIKE_LLC:
        ours = snippet.compile(gpu)
        assert_same(snippet.run(ours), snippet.run(by_llc(snippet.kernel(), gpu)), snippet.lines)
        assert not wavesmith.check(ours.image, strict=True)


@pytest.mark.parametrize("gpu", ["gfx950", "gfx1201"])
@pytest.mark.parametrize("half", ["half", "bfloat"])
def test_pairs_of_halves_are_added_by_one_atomic(half, gpu):
    pair = f"<2 x {half}>"
    lines = (
        f"%m = and T %b, 1073692671; %v = bitcast T %m to {pair}; {RESOURCE.format('out')}; "
        "%o = shl T %row, 5; "
        f"%x = call {pair} @llvm.amdgcn.raw.ptr.buffer.atomic.fadd({pair} %v, {BUFFER[:-1]}0); "
        "%to = getelementptr i8, ptr addrspace(1) %out, T %o; fence seq_cst; "
        f'%y = atomicrmw fadd ptr addrspace(1) %to, {pair} %v syncscope("agent") seq_cst; '
        "%r = load volatile T, ptr addrspace(1) %to"
    )
    snippet = Snippet("i32", lines)
    assert assembly(snippet.kernel(), gpu).count("atomic_pk_add") == 2
    assert_same(snippet.run(snippet.compile(gpu)), snippet.run(by_llc(snippet.kernel(), gpu)))


def test_a_named_register_keeps_its_value():
    lines = (
        'call void asm sideeffect "v_mov_b32 v1, $0", "v"(T %a); %x = udiv T %b, 77; %y = mul T %x, %c; '
        '%r = call T asm sideeffect "v_sub_u32 $0, v1, $1", "=v,v"(T %y)'
    )
    named, plain = (
        Snippet("i32", lines),
        Snippet("i32", "%x = udiv T %b, 77; %y = mul T %x, %c; %r = sub T %a, %y"),
    )
    assert_same(named.run(named.compile("gfx900")), plain.run(plain.compile("gfx900")))


@pytest.mark.parametrize("gpu", ["gfx908", "gfx942"])
def test_inline_assembly_takes_agprs(gpu):
    lines = (
        "%x = extractelement T %a, i32 0; %y = extractelement T %b, i32 1; "
        "%s = insertelement T %c, float 1234.5, i32 2; "
    )
    name = "v_mfma_f32_16x16x4f32"
    ours = Snippet(
        "<4 x float>",
        lines + f'%r = call T asm "{name} $0, $1, $2, $0", "=a,v,a,0"(float %x, float %y, T %s)',
    )
    call = "%r = call T @llvm.amdgcn.mfma.f32.16x16x4f32(float %x, float %y, T %s, i32 0, i32 0, i32 0)"
    theirs = by_llc(Snippet("<4 x float>", lines + call).kernel(), gpu)
    kernel = ours.compile(gpu)
    assert_same(ours.run(kernel), ours.run(theirs))
    assert not wavesmith.check(kernel.image, strict=True)


@pytest.mark.parametrize("gpu", ["gfx942", "gfx1201"])
def test_eight_bit_floats_convert_as_with_llc(gpu):
    lines = (
        "%x = call float @llvm.amdgcn.cvt.f32.fp8(T %a, i32 2); "
        "%p = call <2 x float> @llvm.amdgcn.cvt.pk.f32.bf8(T %b, i1 true); "
        "%y = extractelement <2 x float> %p, i32 1; "
        "%low = call T @llvm.amdgcn.cvt.pk.bf8.f32(float %x, float %y, T %c, i1 false); "
        "%r = call T @llvm.amdgcn.cvt.pk.fp8.f32(float %y, float %x, T %low, i1 true)"
    )
    snippet = Snippet("i32", lines)
    assert_same(snippet.run(snippet.compile(gpu)), snippet.run(by_llc(snippet.kernel(), gpu)))


@pytest.mark.parametrize(
    "lines",
    [
        "%r = call T @llvm.amdgcn.bitop3(T %a, T %b, T %c, i32 202)",
        "%x = bitcast T %a to <2 x bfloat>; %y = bitcast T %b to <2 x bfloat>; "
        "%f = call float @llvm.amdgcn.fdot2.f32.bf16(<2 x bfloat> %x, <2 x bfloat> %y, float 1.0, i1 false); "
        "%r = fptosi float %f to T",
        "%x = call <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.fp4(T %a, float 4.0, i32 3); "
        "%y = call <2 x half> @llvm.amdgcn.cvt.scalef32.pk.f16.bf8(T %b, float 0.5, i1 true); "
        "%f = extractelement <2 x float> %x, i32 1; %old = bitcast T %c to <2 x i16>; "
        "%h = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f32"
        "(<2 x i16> %old, float %f, float 3.0, float 2.0, i1 1); "
        "%l = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.bf8.f16"
        "(<2 x i16> %h, <2 x half> %y, float 1.0, i1 0); "
        "%r = bitcast <2 x i16> %l to T",
        *(
            "%x = load <8 x T>, ptr addrspace(1) %at.a; %y = xor <8 x T> %x, splat (T 305419896); "
            "%s = and T %b, 50529027; %t = or T %s, 2088533116; "
            "%v = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4(<8 x T> %x, <8 x T> %y, "
            f"<4 x float> splat (float 3.0), {formats}); %f = extractelement <4 x float> %v, i32 2; "
            "%r = bitcast float %f to T"
            for formats in ("T 4, T 2, T 1, T %t, T 2, T %t", "T 3, T 4, T 0, T 0, T 0, T 0")
        ),
        f"{RESOURCE.format('in.b')}; %o = shl T %row, 5; %w = and T %row, 960; "
        "%to = getelementptr T, ptr addrspace(3) @lds, T %w; call void @llvm.amdgcn.raw.ptr.buffer.load.lds"
        "(ptr addrspace(8) %d, ptr addrspace(3) %to, T 4, T %o, T 8, T 0, T 0); "
        'fence syncscope("workgroup") release; '
        "call void @llvm.amdgcn.s.barrier(); %n = xor T %row, 77; "
        "%at = getelementptr T, ptr addrspace(3) @lds, T %n; %r = load T, ptr addrspace(3) %at",
        "%p = call {T, T} @llvm.amdgcn.permlane32.swap(T %a, T %b, i1 false, i1 false); "
        "%x = extractvalue {T, T} %p, 0; %y = extractvalue {T, T} %p, 1; %r = sub T %x, %y",
        "%w = and i32 %row, 960; %to = getelementptr T, ptr addrspace(3) @lds, i32 %w; "
        "call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %at.b, ptr addrspace(3) %to, "
        'i32 4, i32 0, i32 0); fence syncscope("workgroup") release; call void @llvm.amdgcn.s.barrier(); '
        "%n = and i32 %row, 1022; %at = getelementptr T, ptr addrspace(3) @lds, i32 %n; "
        "%v = call <2 x T> @llvm.amdgcn.ds.read.tr8.b64(ptr addrspace(3) %at); "
        "%r = extractelement <2 x T> %v, i32 1",
    ],
)
def test_what_gfx950_adds_is_as_with_llc(lines):
    snippet = Snippet("i32", lines)
    source = "@lds = addrspace(3) global [1024 x i32] poison, align 16\n" + snippet.kernel()
    code = wavesmith.compile(source, "gfx950", verify_each=True)
    assert_same(snippet.run(code.kernels["snippet"]), snippet.run(by_llc(source, "gfx950")))
    assert not wavesmith.check(code, strict=True)


def test_a_reciprocal_is_taken_before_its_loop():
    lines = (
        "%d = or T %b, 1; br label %loop; loop:; %x = phi T [%a, %entry], [%r, %loop]; "
        "%q = udiv T %x, %d; %r = lshr T %q, 1; %p = icmp ugt T %r, 9; "
        "br i1 %p, label %loop, label %end; end:"
    )
    text = assembly(Snippet("i32", lines).kernel(), "gfx900")
    assert text.index("v_rcp_iflag_f32") < text.index(".LBB0_1:")


def test_sparse_products_are_those_of_llc():
    lines = (
        "%p = shufflevector T %a, T %b, <2 x i32> <i32 2, i32 5>; "
        "%r = call T @llvm.amdgcn.smfmac.i32.16x16x64.i8"
        "(<2 x i32> %p, T %b, T %c, i32 1145324612, i32 0, i32 0)"
    )
    snippet = Snippet("<4 x i32>", lines)
    assert_same(snippet.run(snippet.compile("gfx942")), snippet.run(by_llc(snippet.kernel(), "gfx942")))


@pytest.mark.parametrize(
    ("type", "lines", "gpu", "expected"),
    [
        (
            "float",
            "%m = call T @llvm.fabs(T %a); %n = fneg T %m; %r = fmul T %n, %b",
            "gfx900",
            r"v_mul_f32 v\d+, -\|v",
        ),
        ("i32", "%s = shl T %a, 3; %r = add T %b, %s", "gfx900", "v_lshl_add_u32"),
        ("i32", "%s = lshr T %a, 3; %r = and T %s, 63", "gfx700", r"v_bfe_u32 .*, 3, 6"),
        (
            "<2 x i16>",
            "%s = shufflevector T %a, T poison, <2 x i32> zeroinitializer; %r = add T %s, %b",
            "gfx900",
            r"v_pk_add_u16 .* op_sel_hi:\[0,1\]",
        ),
        (
            "i32",
            "%q = getelementptr i8, ptr addrspace(1) %at.a, i64 -24; %r = load T, ptr addrspace(1) %q",
            "gfx1100",
            r"s\[\d+:\d+\] offset:-24",
        ),
    ],
)
def test_what_is_folded(type, lines, gpu, expected):
    assert re.search(expected, assembly(Snippet(type, lines).kernel(), gpu))
