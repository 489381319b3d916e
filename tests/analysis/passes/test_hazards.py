"""The distances are those of the manuals' tables."""

import pytest

import wavesmith
from tests.analysis.snippets import findings, lines_of

LANE, DPP = "v_readfirstlane_b32 s4, v1", "v_mov_b32_dpp v2, v1 row_shr:1"
XDL = "v_mfma_f32_32x32x8_f16 v[0:15], v[20:21], v[22:23], v[0:15]"
LONG_WMMA = "v_wmma_f32_16x16x32_bf16 v[0:7], v[{}], v[24:31], v[0:7]"
WMMA = "v_wmma_f32_16x16x16_f16 v[{}], v[{}], v[24:31], v[32:39]"


@pytest.mark.parametrize(
    ("gpu", "first", "second", "kind", "distance"),
    [
        (
            "gfx900",
            "s_setreg_b32 hwreg(HW_REG_MODE), s0",
            "s_getreg_b32 s1, hwreg(HW_REG_MODE)",
            "setreg-getreg",
            2,
        ),
        ("gfx803", LANE, "buffer_load_dword v2, off, s[0:3], s4", "valu-sgpr-vmem", 5),
        ("gfx900", LANE, "v_readlane_b32 s5, v2, s4", "valu-lane-select", 4),
        ("gfx700", "v_cmp_eq_u32 vcc, v0, v1", "v_div_fmas_f32 v2, v3, v4, v5", "valu-div-fmas", 4),
        ("gfx900", "v_mov_b32 v1, 0", DPP, "valu-dpp", 2),
        ("gfx900", "v_cmpx_eq_u32 vcc, v0, v3", DPP, "valu-exec-dpp", 5),
        ("gfx900", "s_mov_b32 m0, 0", "s_sendmsg 1", "m0-message", 1),
        ("gfx942", "s_mov_b32 m0, 0", "global_load_lds_dword v[0:1], off", "m0-lds", 1),
        ("gfx900", "global_store_dwordx4 v[0:1], v[4:7], off", "v_mov_b32 v5, 0", "store-data", 1),
        ("gfx942", "global_store_dwordx4 v[0:1], v[4:7], off", "v_mov_b32 v5, 0", "store-data", 2),
        ("gfx942", LANE, "v_add_u32 v2, s4, v2", "valu-sgpr-valu", 2),
        ("gfx942", "v_cmp_eq_u32 vcc, v0, v1", "v_cndmask_b32 v2, v3, v4, vcc", "valu-lane-mask", 2),
        ("gfx942", "v_exp_f32 v1, v0", "v_add_f32 v2, v1, v1", "trans-valu", 1),
        ("gfx950", "v_mov_b32 v1, 0", "v_permlane32_swap_b32 v1, v2", "valu-permlane", 2),
        ("gfx942", "v_mov_b32 v20, 0", XDL, "valu-mfma", 2),
        ("gfx942", XDL, "v_mov_b32 v30, v3", "mfma-valu", 11),
        ("gfx950", XDL, "v_mov_b32 v30, v3", "mfma-valu", 12),
        ("gfx90a", XDL.replace("8_f16", "8f16"), "ds_write_b32 v30, v3", "mfma-memory", 19),
        ("gfx942", XDL, "v_mfma_f32_4x4x1_16b_f32 v[24:27], v0, v21, 0", "mfma-factor", 11),
        ("gfx908", "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]", "v_accvgpr_read_b32 v2, a0", "mfma-valu", 4),
        ("gfx90a", "v_dot4_i32_i8 v1, v2, v3, v1", "v_mov_b32 v4, v1", "dot-result", 3),
    ],
)
def test_the_distance_is_exact(gpu, first, second, kind, distance):
    for gap in (0, distance - 1):
        ((found, line, cure),) = findings(gpu, f"{first} | {'s_mov_b32 s20, 0 |' * gap} {second}")
        assert (found, line) == (kind, gap + 2)
        assert sum(int(each.split()[1]) + 1 for each in lines_of(cure)) == distance - gap
    assert findings(gpu, f"{first} | {'s_mov_b32 s20, 0 |' * distance} {second}") == []


@pytest.mark.parametrize(
    ("gpu", "text", "kind", "cure"),
    [
        (
            "gfx1010",
            "global_load_dword v1, v0, s[0:1] | s_mov_b32 s0, 0",
            "vmem-scalar-write",
            "s_waitcnt_depctr depctr_vm_vsrc(0)",
        ),
        (
            "gfx1100",
            "v_exp_f32 v1, v0 | s_nop 9 | v_add_f32 v2, v1, v1",
            "trans-use",
            "s_waitcnt_depctr depctr_va_vdst(0)",
        ),
        (
            "gfx1100",
            "v_cmpx_eq_u32 v0, v1 | v_permlane16_b32 v2, v3, s0, s1",
            "cmpx-permlane",
            "v_mov_b32 v3, v3",
        ),
        ("gfx1100", f"{WMMA.format('0:7', '8:15')} | {WMMA.format('16:23', '0:7')}", "wmma-factor", "v_nop"),
        (
            "gfx1201",
            "v_mov_b32 v0, s4 | s_mov_b32 s5, 0 | v_mov_b32 v1, s5",
            "salu-sgpr-read",
            "s_wait_alu depctr_sa_sdst(0)",
        ),
        ("gfx942", "s_load_dword s4, s[0:1], 0 | s_load_dword s0, s[2:3], 0", "replayed-clause", "s_nop 0"),
        (
            "gfx1250",
            f"{LONG_WMMA.format('8:15')} | v_nop | v_nop | v_mov_b32 v8, 0",
            "wmma-source",
            "v_nop | v_nop",
        ),
        ("gfx900", "v_mov_b32 v1, 0 | s_cbranch_scc0 on | s_nop 7 | on: | " + DPP, "valu-dpp", "s_nop 0"),
    ],
)
def test_the_cure_before_the_last_instruction(gpu, text, kind, cure):
    assert findings(gpu, text) == [(kind, len(lines_of(text)), cure)]


@pytest.mark.parametrize(
    ("gpu", "text"),
    [
        ("gfx942", f"{XDL} | {XDL}"),
        ("gfx1250", f"{LONG_WMMA.format('8:15')} | {LONG_WMMA.format('16:23')} | v_mov_b32 v8, 0"),
        ("gfx1030", f"v_mov_b32 v1, 0 | {DPP}"),
        ("gfx942:xnack-", "s_load_dword s4, s[0:1], 0 | s_load_dword s0, s[2:3], 0"),
        ("gfx942", f"{LANE} | s_and_b32 s4, s4, 1 | v_add_u32 v2, s4, v2"),
    ],
)
def test_what_only_looks_like_a_hazard(gpu, text):
    assert findings(gpu, text) == []


def test_a_precaution_is_a_warning_and_only_for_code_that_keeps_to_it():
    lapse = "v_cmp_eq_u32 vcc, v0, v1 | v_cndmask_b32 v2, v3, v4, vcc |"
    (finding,) = wavesmith.check(lapse.replace("|", "\n"), "gfx942")
    assert finding.severity == "warning"
    assert findings("gfx942", lapse * 5) == []
    assert len(findings("gfx942", lapse * 5, strict=True)) == 5


def test_a_waived_precaution_hides_no_real_hazard():
    lapse = "v_cmp_eq_u32 vcc, v0, v1 | v_cndmask_b32 v2, v3, v4, vcc |"
    text = f"{lapse * 4} {LANE} | {lapse} global_load_dword v5, v0, s[4:5]"
    assert findings("gfx942", text) == [("valu-sgpr-vmem", 12, "s_nop 2")]


def test_gfx1250_runs_beside_a_product_only_if_the_stall_is_turned_off():
    def count(bits):
        lapse = f" | {LONG_WMMA.format('8:15')} | v_mov_b32 v8, 0"
        return len(findings("gfx1250", f"s_setreg_imm32_b32 hwreg(26, {bits}), 1" + lapse * 4))

    assert (count("0, 2"), count("2, 1")) == (0, 4)


def test_a_short_product_of_bytes_has_one_slot_unless_the_check_is_strict():
    text = "v_wmma_f32_16x16x64_fp8_fp8 v[0:7], v[8:15], v[16:23], v[0:7] | v_mov_b32 v30, v0"
    assert findings("gfx1250", text) == [("wmma-valu", 2, "v_nop")]
    assert findings("gfx1250", text, strict=True) == [("wmma-valu", 2, " | ".join(["v_nop"] * 4))]


def test_a_hazard_round_a_long_loop_is_met_at_its_start():
    filler = " | ".join(["s_mov_b32 s0, 0"] * 40)
    tail = "v_exp_f32 v1, v0 | v_mov_b32 v9, v1 | s_cbranch_scc0 top"
    text = f"top: | v_mov_b32 v2, v9 row_shl:1 | {filler} | {tail}"
    assert [line for _, line, _ in findings("gfx942", text)] == [2, 44]
