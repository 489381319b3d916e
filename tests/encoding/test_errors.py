import pytest

import wavesmith

# A `^` in the text stands before the column that the error points at.
CASES = [
    (
        "gfx942",
        "global_load_dwordx2 ^v[1:2], v[4:5], off",
        "`v[1:2]` must start at an even register on gfx942",
    ),
    ("gfx900", "flat_load_dword v0, v[2:3] ^offset:4096", "`offset` is 0 to 4095 here, not 4096"),
    ("gfx900", "v_add_f32 v0, v1, v2 ^clmp", "did you mean `clamp`?"),
    ("gfx900", "^v_mvo_b32 v0, 1", "did you mean `v_mov_b32`?"),
    ("gfx900", "^s_delay_alu 0", "s_delay_alu exists on gfx11 and gfx12 only"),
    ("gfx942", "^global_load_b32 v0, v[0:1], off", "gfx942 calls it global_load_dword"),
    (
        "gfx900",
        "v_add_f32 v0, s1, ^s2",
        "the constant bus allows one scalar operand, and `s1` and `s2` are two",
    ),
    ("gfx1100", "v_fmaak_f32 v9, 0x40490fdb, v3, ^-2", "one literal, and `0x40490fdb` and `-2` are two"),
    ("gfx1011", "v_mov_b32_dpp v1, v2 ^row_bcast:15", "`row_bcast` exists on gfx8 and gfx9 only"),
    ("gfx803", "^image_gather4h v[8:11], v[4:5], s[16:23], s[24:27] dmask:0x2", "exists on gfx9"),
    ("gfx1100", "global_load_b32 v0, v[0:1], off ^sc0", "`sc0` exists on gfx942 and gfx950 only"),
    ("gfx900", "v_add_f32_e32 v0, v1, v2 ^clamp", "`clamp` belongs to v_add_f32_e64"),
    ("gfx1201", "global_load_b32 v0, v[2:3], off ^glc", "here there is offset, th"),
    ("gfx942", "global_load_dword v0, ^v[2:3], s[0:1]", "with a scalar base, this is a 32-bit offset"),
    ("gfx942", "ds_read_b32 v0, v1 ^offset=4", "after a colon: `offset:4`"),
    ("gfx900", "v_add_f32 v0, v1^", "too few operands"),
    ("gfx900", "v_add_f32 v0, v1, v2, ^v3", "too many operands"),
    ("gfx900", "v_mov_b32 v0,^, v1", "an operand is missing"),
    ("gfx900", "v_mov_b32 v0, ^v[1", "`[` that is not closed"),
    ("gfx900", "v_mov_b32 v0, ^2*0.5", "expressions hold integers only"),
    ("gfx900", "v_mov_b32 ^v256, 0", "gfx900 has v0 to v255"),
    ("gfx900", "V_MOV_B32 ^V0, 1", "registers are written in lower case"),
    ("gfx900", "s_mov_b64 ^s[1:2], 0", "must start at a multiple of 2"),
    ("gfx900", "v_fma_f32 v0, v1, ^0x1234, v2", "takes a literal on gfx10, gfx11 and gfx12 only"),
    ("gfx900", "s_waitcnt ^vmcnt(64)", "`vmcnt` is 0 to 63 here"),
    ("gfx1100", "v_cmp_eq_u32 ^vcc, v0, v1", "valid in a wave64"),
    ("gfx1100", "v_add_f16 v0.h, ^v1, v2.l", "`v1` needs `.l` or `.h`"),
    ("gfx1100", "v_dual_add_f32 v0, v1, v2 :: v_dual_add_f32 v3, ^v5, v7", "v1 and v5 are in the same bank"),
    ("gfx1100", "v_dual_mov_b32 v0^ :: v_dual_add_f32 v1, v3, v4, v5", "too few operands"),
    ("gfx1030", "image_load ^v[0:3], v0, s[0:7] dmask:0x7 dim:SQ_RSRC_IMG_1D", "expected 3 registers"),
    ("gfx942", "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], ^v[0:15]", "both be VGPRs or both be AGPRs"),
    # LLVM assembles each of these to something other than what was written.
    ("gfx900", "buffer_load_dword v0, off, s[0:3], 0 ^offset:4096", "0 to 4095"),
    ("gfx900", "s_movk_i32 ^src_scc, 1", "does not fit"),
    ("gfx900", "s_nop ^0x10001", "-32768 to 65535"),
    ("gfx900", "v_fma_f32 v0, v1, ^lit(1), v2", "takes a literal on gfx10"),
]


@pytest.mark.parametrize(("gpu", "marked", "cause"), CASES)
def test_an_error_names_its_place_and_cause(gpu, marked, cause):
    with pytest.raises(wavesmith.AssemblyError) as caught:
        wavesmith.target(gpu).encode(marked.replace("^", ""))
    assert cause in caught.value.message
    assert caught.value.location.column == marked.index("^") + 1


@pytest.mark.parametrize(
    ("gpu", "data", "cause"),
    [
        ("gfx1250", "ff 05 0a bf", "cut short"),
        ("gfx900", "00 00", "cut short"),
        ("gfx900", "", "cut short"),
        ("gfx900", "ff ff ff ff", "opcode is not in use"),
        ("gfx900", "01 01 80 be", "s[1:2] is not aligned"),
    ],
)
def test_bytes_that_are_no_instruction(gpu, data, cause):
    with pytest.raises(wavesmith.DecodeError) as caught:
        wavesmith.target(gpu).decode(bytes.fromhex(data))
    assert cause in caught.value.message


@pytest.mark.parametrize(
    ("name", "features", "cause"),
    [
        ("gfx9420", "", "did you mean `gfx942`?"),
        ("gfx900", "+wavefrontsize32", "gfx900 does not offer `wavefrontsize32`"),
        ("gfx1100", "wavefrontsize64", "needs a + or a -"),
        ("gfx1100", "+wavefrontsize46", "did you mean `wavefrontsize64`?"),
        ("gfx1100", "+wavefrontsize32,+wavefrontsize64", "exactly one of"),
    ],
)
def test_unknown_targets(name, features, cause):
    with pytest.raises(wavesmith.TargetError) as caught:
        wavesmith.target(name, features)
    assert cause in caught.value.message
