"""Instructions and modifiers that compilers seldom emit. The answers are worked out from AMD's manuals."""

import numpy as np
import pytest

import wavesmith
from tests.emulator.snippets import as_dwords, run

LANE = np.arange(64)
NAN, INF = float("nan"), float("inf")
NOT_IEEE = {"directives": {"ieee_mode": 0}}


def halves(low, high):
    return np.array([low, high], np.float16).view(np.uint32)[0]


def case(gpu, text, expected, **inputs):
    return pytest.param(gpu, text, inputs, expected, id=f"{gpu}: {text}"[:90])


SCALAR = [
    case("gfx900", "s_add_u32 s2, s2, 1; s_addc_u32 s3, s3, 0", {"s2": 0, "s3": 8}, s2=-1, s3=7),
    case("gfx900", "s_add_i32 s2, s2, 1; s_cselect_b32 s3, 5, 6", {"s3": 5}, s2=0x7FFFFFFF),
    case("gfx900", "s_lshl2_add_u32 s2, s2, 3; s_cselect_b32 s3, 5, 6", {"s2": 7, "s3": 5}, s2=0x40000001),
    case(
        "gfx900",
        "s_bfe_i32 s2, s2, 0x40004; s_bfe_u32 s3, s3, 0x200004",
        {"s2": -2, "s3": 0xFFFFFFF},
        s2=0xE0,
        s3=-1,
    ),
    case("gfx900", "s_absdiff_i32 s2, s2, 1; s_flbit_i32 s3, -1", {"s2": 0x7FFFFFFF, "s3": -1}, s2=1 << 31),
    case("gfx900", "s_wqm_b32 s3, s2; s_quadmask_b32 s4, s2", {"s3": 0xF0F0, "s4": 0b1010}, s2=0x1020),
    case("gfx900", "s_mov_b64 s[2:3], 0x80000000; s_ashr_i64 s[4:5], 0x80000000, 0", {"s3": 0, "s5": -1}),
    case(
        "gfx900",
        "s_addk_i32 s2, -3; s_cmpk_lt_u32 s2, 0xffff; s_cmovk_i32 s3, -2",
        {"s2": 7, "s3": -2},
        s2=10,
    ),
    case(
        "gfx900",
        "s_mov_b32 m0, 2; s_movrels_b32 s2, s3; s_movreld_b32 s4, 9",
        {"s2": 77, "s6": 9},
        s5=77,
        s6=0,
    ),
    case("gfx900", "s_andn1_saveexec_b64 s[2:3], 5; s_mov_b32 s4, exec_lo", {"s2": -1, "s4": ~5}),
    case("gfx900", "s_call_b64 s[2:3], 1; s_branch 2; s_mov_b32 s4, 3; s_setpc_b64 s[2:3]", {"s4": 3}),
    case("gfx900", "s_getreg_b32 s2, hwreg(HW_REG_MODE, 4, 6); s_trap 3", {"s2": 0b111100}),
    case(
        "gfx1201",
        "s_fmac_f32 s2, s3, 2.0; s_cvt_hi_f32_f16 s4, s4",
        {"s2": 7.0, "s4": 2.0},
        s2=1.0,
        s3=3.0,
        s4=halves(1, 2),
    ),
]
MODIFIERS = [
    case("gfx900", "v_add_f32 v3, -|v1|, v2 mul:2", {"v3": -4.0}, v1=3.0, v2=1.0, **NOT_IEEE),
    case("gfx900", "v_add_f32 v3, -|v1|, v2 mul:2", {"v3": -2.0}, v1=3.0, v2=1.0),
    case("gfx1201", "v_add_f32 v3, v1, v2 div:2", {"v3": 2.0}, v1=3.0, v2=1.0),
    case("gfx900", "v_add_f32 v3, v1, v1 clamp", {"v3": [1, 0, 0.5, 0]}, v1=[3, -1, 0.25, NAN]),
    case(
        "gfx900",
        "v_add_u32 v3, v1, 9 clamp; v_sub_u32 v4, 9, v1 clamp",
        {"v3": [-1, 10], "v4": [0, 8]},
        v1=[-2, 1],
    ),
    case("gfx900", "v_add_co_u32 v3, s[2:3], v1, 9 clamp", {"v3": [-1, 10], "s2": 0x55555555}, v1=[-2, 1]),
    case("gfx900", "v_mad_u64_u32 v[2:3], s[2:3], v1, v1, -1 clamp", {"v2": -1, "v3": -1, "s2": -1}, v1=5),
    case(
        "gfx900",
        "v_cndmask_b32 v3, -v1, |v1|, s[2:3]",
        {"v3": [-2.0, 2.0]},
        v1=[2.0, -2.0],
        s2=0xAAAAAAAA,
        s3=0xAAAAAAAA,
    ),
    case("gfx900", "v_mad_u16 v3, v1, v1, v1 op_sel:[1,0,0,1]", {"v3": 0x0008_1234}, v1=0x3_0002, v3=0x1234),
    case("gfx900", "v_add_u16 v3, 1, v1", {"v3": 3}, v1=0x3_0002, v3=-1),
    case("gfx1030", "v_add_nc_u16 v3, 1, v1", {"v3": 0xFFFF_0003}, v1=0x3_0002, v3=-1),
    case(
        "gfx1100", "v_add_f16 v3.h, v1.h, v1.l; v_mov_b16 v3.l, v1.h", {"v3": halves(2, 3)}, v1=halves(1, 2)
    ),
    case("gfx1100", "v_swap_b16 v1.l, v1.h", {"v1": 0x2_0003}, v1=0x3_0002),
    case(
        "gfx900",
        "v_pk_fma_f16 v3, v1, v1, 1.0 op_sel:[1,0,0] op_sel_hi:[1,1,0] neg_hi:[1,0,0]",
        {"v3": halves(7, -8)},
        v1=halves(2, 3),
    ),
    case("gfx900", "v_pk_sub_i16 v3, v1, v2 clamp", {"v3": 0x7FFF_8000}, v1=0x7000_9000, v2=0x9000_7000),
    case(
        "gfx906",
        "v_fma_mixhi_f16 v3, v1, -v2, 0.5 op_sel:[1,0,0] op_sel_hi:[1,0,0]",
        {"v3": halves(9, -11.5)},
        v1=halves(2, 3),
        v2=4.0,
        v3=halves(9, 9),
    ),
    case(
        "gfx942",
        "v_pk_mul_f32 v[4:5], v[2:3], 2.0 op_sel:[1,0] op_sel_hi:[0,0]",
        {"v4": 6.0, "v5": 2.0},
        v2=1.0,
        v3=3.0,
    ),
    case(
        "gfx900", "v_mul_f16 v3, v1, v1", {"v3": 0x7BFF}, v1=np.float16(300), directives={"fp16_overflow": 1}
    ),
    case(
        "gfx900",
        "v_add_u32_sdwa v3, sext(v1), v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT"
        " src0_sel:BYTE_3 src1_sel:WORD_0",
        {"v3": 0xFFFF_F200},
        v1=0xF000_0002,
    ),
    case(
        "gfx803",
        "v_add_f16_sdwa v3, -v1, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1",
        {"v3": halves(9, -1)},
        v1=halves(2, 3),
        v3=halves(9, 9),
    ),
    case(
        "gfx900",
        "v_cmp_lt_u32_sdwa s[2:3], v1, v1 src0_sel:BYTE_1 src1_sel:BYTE_0",
        {"s2": 0x55555555},
        v1=[0x102, 0x201],
    ),
    case(
        "gfx1100",
        "v_dual_mov_b32 v0, v1 :: v_dual_subrev_f32 v1, v0, v2",
        {"v0": 2.0, "v1": 4.0},
        v0=1.0,
        v1=2.0,
        v2=5.0,
    ),
    case(
        "gfx900",
        "s_set_gpr_idx_on 2, gpr_idx(SRC0,DST); v_mov_b32 v1, v2; s_set_gpr_idx_off",
        {"v1": 0, "v3": 8},
        v3=0,
        v4=8,
    ),
    case("gfx1030", "s_mov_b32 m0, 0x10002; v_movrelsd_2_b32 v1, v1", {"v2": 8}, v2=0, v3=8),
    case("gfx90a", "v_accvgpr_write_b32 a1, v1", {"v9": 5}, v1=5, v9=0, directives={"accum_offset": 8}),
    case(
        "gfx1250",
        "s_set_vgpr_msb 0x40; v_mov_b32 v1, 7; s_set_vgpr_msb 1; v_mov_b32 v2, v1",
        {"v1": 0, "v2": 7},
        directives={"next_free_vgpr": 512},
    ),
]
OPERATIONS = [
    case(
        "gfx900",
        "v_mul_i32_i24 v3, v1, v1; v_mul_hi_u32_u24 v4, v1, v1",
        {"v3": 4, "v4": 0xFFFF},
        v1=0x12FFFFFE,
    ),
    case("gfx900", "v_perm_b32 v3, v1, v2, s2", {"v3": 0xFF00_FF22}, v1=0x8011_2233, v2=0, s2=0x0D0C_0B05),
    case("gfx900", "v_sad_u32 v3, -5, 0, 0; v_alignbyte_b32 v4, 1, 0, 5", {"v3": -5, "v4": 1 << 24}),
    case(
        "gfx900",
        "v_msad_u8 v3, v1, v2, 1; v_lerp_u8 v4, v1, v2, 1",
        {"v3": 4, "v4": 0x0304},
        v1=0x0702,
        v2=0x0005,
    ),
    case(
        "gfx950", "v_bitop3_b32 v3, v1, v2, v4 bitop3:0xca", {"v3": 0b1001}, v1=0b1100, v2=0b1010, v4=0b0101
    ),
    case("gfx1100", "v_dot4_i32_iu8 v3, v1, v1, 1 neg_lo:[1,0,0]", {"v3": -255 + 4 + 1}, v1=0x02FF),
    case("gfx906", "v_dot2_f32_f16 v3, v1, v1, 1.0 neg_hi:[1,0,0]", {"v3": -4.0}, v1=halves(2, 3)),
    case(
        "gfx900",
        "v_max_f32 v3, v1, v2",
        {"v3": [0, 1 << 30, 0x7FC00001]},
        v1=[1 << 31, 0x7FC00000, 0x7F800001],
        v2=[0, 1 << 30, 0],
    ),
    case("gfx900", "v_max_f32 v3, v1, 1.0", {"v3": 1.0}, v1=0x7F800001, **NOT_IEEE),
    case("gfx1201", "v_minimum_f32 v3, v1, 0", {"v3": [NAN, -0.0]}, v1=[NAN, -0.0]),
    case(
        "gfx900",
        "v_med3_f32 v3, v1, 1.0, 2.0; v_mul_legacy_f32 v4, 0, v1",
        {"v3": [1.0, 2.0], "v4": 0},
        v1=[NAN, INF],
    ),
    case(
        "gfx900",
        "v_cvt_i32_f32 v3, v1; v_cvt_u32_f32 v4, v1",
        {"v3": [0, 2**31 - 1, -1], "v4": [0, -1, 0]},
        v1=[NAN, 1e20, -1.5],
    ),
    case(
        "gfx900",
        "v_fract_f32 v3, v1; v_sin_f32 v4, v1",
        {"v3": [0x3F7FFFFF, 0x3E800000], "v4": [np.float32(-2e-30 * np.pi), 1]},
        v1=[-1e-30, 0.25],
    ),
    case(
        "gfx900",
        "v_cvt_pkrtz_f16_f32 v3, v1, -v1; v_cvt_pknorm_i16_f32 v4, v1, -0.5",
        {"v3": 0xFBFF_7BFF, "v4": 0xC000_7FFF},
        v1=1e9,
    ),
    case("gfx900", "v_trig_preop_f64 v[2:3], 1.0, 0", {"v2": np.uint64(0x3FE45F306DC9C882)}),
    case("gfx942", "v_cvt_pk_fp8_f32 v3, 1.0, v1 op_sel:[0,0,1]", {"v3": 0x8040_1234}, v1=300.0, v3=0x1234),
    case(
        "gfx950",
        "v_cvt_pk_fp8_f32 v3, 1.0, v1; v_cvt_f32_fp8_sdwa v4, v3 src0_sel:BYTE_1",
        {"v3": 0x7938, "v4": 288.0},
        v1=300.0,
    ),
    case(
        "gfx1201",
        "v_cvt_sr_bf8_f32 v3, v1, v2 byte_sel:2",
        {"v3": [0x3C_0000, 0x3D_0000]},
        v1=1.125,
        v2=[0x7FFFFFFF, 1 << 31],
    ),
    case("gfx950", "v_cvt_scalef32_pk_fp4_f32 v3, v1, -1.0, 2.0 op_sel:[0,0,1,0]", {"v3": 0x9700}, v1=100.0),
    case(
        "gfx950",
        "v_cvt_scalef32_pk_f32_fp4 v[2:3], v1, 2.0 op_sel:[1,0,0]",
        {"v2": 12.0, "v3": -1.0},
        v1=0x9700,
    ),
    case("gfx950", "v_cvt_pk_bf16_f32 v3, v1, v2", {"v3": 0x3F82_3F80}, v1=0x3F80_8000, v2=0x3F81_8000),
]


def moved(gpu, text, sources, **inputs):
    """v1 has each lane's number plus 100, and v2 starts as -1. A negative source leaves that."""
    return case(
        gpu,
        text,
        {"v2": np.where(sources < 0, -1, sources + 100).tolist()},
        v1=(LANE + 100).tolist(),
        v2=-1,
        **inputs,
    )


LANES = [
    moved("gfx900", "v_mov_b32_dpp v2, v1 quad_perm:[3,2,1,0]", LANE ^ 3),
    moved("gfx900", "v_mov_b32_dpp v2, v1 row_shl:3", np.where(LANE % 16 < 13, LANE + 3, -1)),
    moved("gfx900", "v_mov_b32_dpp v2, v1 row_ror:1", np.roll(LANE.reshape(4, 16), 1, axis=1).ravel()),
    moved("gfx900", "v_mov_b32_dpp v2, v1 wave_shr:1", LANE - 1),
    moved("gfx900", "v_mov_b32_dpp v2, v1 wave_rol:1", np.roll(LANE, -1)),
    moved("gfx900", "v_mov_b32_dpp v2, v1 row_bcast:15 row_mask:0xa", np.repeat([-1, 15, -1, 47], 16)),
    moved("gfx900", "v_mov_b32_dpp v2, v1 row_bcast:31 row_mask:0xc", np.repeat([-1, 31], 32)),
    moved("gfx900", "v_mov_b32_dpp v2, v1 row_mirror bank_mask:1", np.where(LANE % 16 < 4, LANE ^ 15, -1)),
    moved(
        "gfx1030",
        "s_mov_b32 exec_lo, 0xfffffffe; v_mov_b32_dpp v2, v1 row_xmask:1",
        np.where(LANE < 2, -1, LANE ^ 1),
    ),
    moved(
        "gfx1030",
        "s_mov_b32 exec_lo, 0xfffffffe; v_mov_b32_dpp v2, v1 row_xmask:1 fi:1",
        np.where(LANE < 1, -1, LANE ^ 1),
    ),
    moved("gfx1100", "v_add_nc_u32_e64_dpp v2, v1, v3 dpp8:[7,6,5,4,3,2,1,0]", LANE ^ 7),
    moved("gfx1100", "v_permlanex16_b32 v2, v1, s2, s3", LANE ^ 16, s2=0x76543210, s3=0xFEDCBA98),
    moved("gfx1100", "v_permlane64_b32 v2, v1", LANE ^ 32, wave64=True),
    moved("gfx950", "v_permlane32_swap_b32 v2, v1", LANE - 32),
    moved("gfx1250", "v_permlane_down_b32 v2, v1, 3, 8", np.where(LANE % 8 < 5, LANE + 3, LANE)),
    moved("gfx900", "ds_swizzle_b32 v2, v1 offset:swizzle(SWAP,4)", LANE ^ 4),
    moved("gfx900", "ds_permute_b32 v2, v3, v1 offset:4", np.roll(LANE, 1), v3=(4 * LANE).tolist()),
    moved("gfx900", "ds_bpermute_b32 v2, v3, v1 offset:160", np.full(64, 40)),
    moved("gfx1100", "ds_bpermute_b32 v2, v3, v1 offset:160", np.repeat([8, 40], 32), wave64=True),
    moved(
        "gfx900",
        "v_readlane_b32 s2, v1, 9; s_mov_b64 exec, 0; v_writelane_b32 v2, s2, 3",
        np.where(LANE == 3, 9, -1),
    ),
    case("gfx900", "v_add_u32_dpp v2, v1, v1 row_shr:1 bound_ctrl:1", {"v2": [5] + [10] * 15}, v1=5),
    case("gfx900", "s_mov_b64 exec, 0x30; v_readfirstlane_b32 s2, v1", {"s2": 4}, v1=LANE.tolist()),
]


@pytest.mark.parametrize(("gpu", "text", "inputs", "expected"), SCALAR + MODIFIERS + OPERATIONS + LANES)
def test_result(gpu, text, inputs, expected):
    result = run(gpu, text, **inputs)
    for name, value in expected.items():
        for offset, dwords in enumerate(as_dwords(value, result.lanes)):
            np.testing.assert_array_equal(result[f"{name[0]}{int(name[1:]) + offset}"], dwords, name)


@pytest.mark.parametrize("shift", [0, 2, 4])
@pytest.mark.parametrize("first", [0, 0x0FFFFFE0, 0xFFFFFFE0])
@pytest.mark.parametrize("base", [7 << 32, (7 << 32) + 5, (1 << 64) - 16])
def test_addresses_carry_into_their_shared_high_half(shift, first, base):
    setup = f"v_mov_b32 v3, 0x90000001; s_mov_b32 s2, {base & 0xFFFFFFFF}; s_mov_b32 s3, {base >> 32}"
    sums = f"v_lshl_add_u64 v[4:5], v[2:3], {shift}, s[2:3]; v_lshl_add_u64 v[6:7], s[2:3], {shift}, v[2:3]"
    lows = [(first + lane) % (1 << 32) for lane in range(64)]
    result = run("gfx942", f"{setup}; {sums}; v_lshlrev_b64 v[8:9], {shift}, v[2:3]", v2=lows)
    values = [0x90000001 << 32 | low for low in lows]
    assert result.wide("v4").tolist() == [((each << shift) + base) % (1 << 64) for each in values]
    assert result.wide("v6").tolist() == [((base << shift) + each) % (1 << 64) for each in values]
    assert result.wide("v8").tolist() == [(each << shift) % (1 << 64) for each in values]


@pytest.mark.parametrize("selector", [0, 6, 7])
def test_a_conversion_of_a_small_float_ignores_dst_sel(selector):
    data = bytearray(wavesmith.target("gfx950").encode("v_cvt_f32_bf8_sdwa v1, v2 src0_sel:BYTE_1"))
    data[5] = data[5] & ~7 | selector
    assert run("gfx950", f".byte {', '.join(map(str, data))}", v1=0, v2=0x3E00).floats("v1")[0] == 1.5
