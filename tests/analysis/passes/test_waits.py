import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wavesmith
from tests.analysis import witness
from tests.analysis.snippets import findings, lines_of
from wavesmith.analysis import insert_waits

LOAD_1, LOAD_2 = "global_load_dword v1, v0, s[0:1]", "global_load_dword v2, v0, s[0:1]"
STORE, USE = "global_store_dword v0, v3, s[0:1]", "v_mov_b32 v9, v1"
FLAT = "flat_load_dword v1, v[4:5]"
GROUPS = "s_setreg_imm32_b32 hwreg(1, 25, 1), 1"


@pytest.mark.parametrize(
    ("gpu", "text", "cure"),
    [
        ("gfx900", f"{LOAD_1} | {LOAD_2} | {USE}", "s_waitcnt vmcnt(1)"),
        ("gfx900", f"{LOAD_1} | {LOAD_2} | s_waitcnt vmcnt(1) | {USE}", None),
        ("gfx900", f"{LOAD_1} | s_waitcnt vmcnt(1) | {USE}", "s_waitcnt vmcnt(0)"),
        ("gfx900", f"{LOAD_1} | v_mov_b32 v1, 0", "s_waitcnt vmcnt(0)"),
        # Stores have their own counter from gfx10 on.
        ("gfx900", f"{LOAD_1} | {STORE} | {USE}", "s_waitcnt vmcnt(1)"),
        ("gfx1030", f"{LOAD_1} | {STORE} | {USE}", "s_waitcnt vmcnt(0)"),
        # Loads write in order until gfx12.
        ("gfx1100", f"{LOAD_1} | {LOAD_1}", None),
        ("gfx1201", f"{LOAD_1} | {LOAD_1}", "s_wait_loadcnt 0x0"),
        # Scalar loads return in any order.
        (
            "gfx900",
            "s_load_dword s4, s[0:1], 0 | s_load_dword s5, s[0:1], 4 | s_mov_b32 s6, s4",
            "s_waitcnt lgkmcnt(0)",
        ),
        ("gfx1201", "s_load_b32 s4, s[0:1], 0 | s_wait_dscnt 0 | s_mov_b32 s6, s4", "s_wait_kmcnt 0x0"),
        ("gfx900", f"ds_read_b32 v1, v0 | ds_read_b32 v2, v0 | {USE}", "s_waitcnt lgkmcnt(1)"),
        ("gfx900", f"ds_read_b32 v1, v0 | s_load_dword s4, s[0:1], 0 | {USE}", "s_waitcnt lgkmcnt(0)"),
        ("gfx900", f"{FLAT} | {LOAD_2} | {USE}", "s_waitcnt vmcnt(0) lgkmcnt(0)"),
        ("gfx900", f"{FLAT} | s_waitcnt lgkmcnt(0) | {LOAD_1}", None),
        ("gfx1201", f"{FLAT} | {USE}", "s_wait_loadcnt_dscnt 0x0"),
        ("gfx942", "global_load_dword a1, v0, s[0:1] | v_accvgpr_read_b32 v2, a1", "s_waitcnt vmcnt(0)"),
        ("gfx942", "global_load_dword a1, v0, s[0:1] | v_mov_b32 v2, v1", None),
        ("gfx900", f"global_atomic_add v1, v0, v2, s[0:1] glc | {USE}", "s_waitcnt vmcnt(0)"),
        ("gfx900", "exp mrt0 v1, v1, v1, v1 | v_mov_b32 v1, 0", "s_waitcnt expcnt(0)"),
        # The worse path counts.
        ("gfx900", f"{LOAD_1} | s_cbranch_scc0 on | {LOAD_2} | on: | {USE}", "s_waitcnt vmcnt(0)"),
        ("gfx900", f"{LOAD_1} | s_cbranch_scc0 on | s_waitcnt vmcnt(0) | on: | {USE}", "s_waitcnt vmcnt(0)"),
        ("gfx1250", f"{LOAD_1} | s_set_vgpr_msb 1 | {USE}", None),
        ("gfx1250", f"s_set_vgpr_msb 64 | {LOAD_1} | s_set_vgpr_msb 1 | {USE}", "s_wait_loadcnt 0x0"),
    ],
)
def test_the_wait_before_the_last_instruction(gpu, text, cure):
    assert findings(gpu, text) == ([("missing-wait", len(lines_of(text)), cure)] if cure else [])


def test_only_the_manuals_of_gfx12_say_that_a_full_counter_stalls():
    def kinds(gpu, newer):
        text = "ds_read_b32 v1, v0 |" + "ds_read_b32 v2, v0 |" * newer + USE
        return [(kind, cure) for kind, _, cure in findings(gpu, text)]

    assert kinds("gfx900", 14) == [("missing-wait", "s_waitcnt lgkmcnt(14)")]
    assert kinds("gfx900", 15) == kinds("gfx900", 40) == [("full-counter", "s_waitcnt lgkmcnt(14)")]
    assert kinds("gfx1201", 70) == []


def test_a_load_is_met_on_the_next_turn_of_a_loop():
    text = f"top: | {USE} | {LOAD_1} | {LOAD_2} | s_cbranch_scc1 top"
    assert findings("gfx942", text) == [("missing-wait", 2, "s_waitcnt vmcnt(1)")]


def test_the_cause_is_the_load_that_is_still_in_flight():
    text = f"{LOAD_1} | s_cbranch_scc0 on | {LOAD_1} | s_waitcnt vmcnt(0) | on: | {USE}"
    (finding,) = wavesmith.check(text.replace("|", "\n"), "gfx1100")
    assert finding.cause.location.line == 1


def test_a_store_to_lds_is_waited_for_before_a_barrier():
    assert findings("gfx942", "ds_write_b32 v0, v1 | s_barrier") == [
        ("barrier-wait", 2, "s_waitcnt lgkmcnt(0)")
    ]
    assert findings("gfx1201", "ds_store_b32 v0, v1 | s_barrier_signal -1") == [
        ("barrier-wait", 2, "s_wait_dscnt 0x0")
    ]
    assert findings("gfx942", "ds_read_b32 v1, v0 | s_barrier") == []


def test_gfx1250_holds_sources_only_when_accesses_are_replayed_in_groups():
    assert findings("gfx1250", f"{STORE} | v_mov_b32 v3, 0") == []
    assert findings("gfx1250", f"{GROUPS} | {STORE} | v_mov_b32 v3, 0") == [
        ("replayed-source", 3, "s_wait_xcnt 0x0")
    ]
    assert findings("gfx1250", f"{GROUPS} | {STORE} | {LOAD_1} | s_wait_loadcnt 0 | v_mov_b32 v3, 0") == []


def test_insertion_drops_and_joins_written_waits():
    lines = lines_of(f"s_waitcnt vmcnt(0) | {LOAD_1} | ds_read_b32 v2, v0 | s_waitcnt lgkmcnt(0) | {USE}")
    expected = [LOAD_1, "ds_read_b32 v2, v0", "s_waitcnt vmcnt(0) lgkmcnt(0)", USE]
    assert insert_waits(wavesmith.target("gfx900"), lines) == expected


_REGISTER = st.integers(1, 4)
_INSTRUCTION = st.one_of(
    st.builds("global_load_dword v{}, v0, s[0:1]".format, _REGISTER),
    st.builds("global_store_dword v0, v{}, s[0:1]".format, _REGISTER),
    st.builds("ds_read_b32 v{}, v0".format, _REGISTER),
    st.builds("s_load_dword s1{}, s[0:1], 0x0".format, _REGISTER),
    st.builds("v_add_f32 v{}, s1{}, v{}".format, _REGISTER, _REGISTER, _REGISTER),
    st.builds("s_waitcnt {}cnt({})".format, st.sampled_from(["vm", "lgkm"]), st.integers(0, 2)),
    st.builds("s_cbranch_scc0 block{}".format, st.integers(0, 2)),
)


@settings(max_examples=200)
@given(
    st.sampled_from(["gfx900", "gfx1030"]),
    st.lists(st.lists(_INSTRUCTION, max_size=4), min_size=3, max_size=3),
)
def test_the_checker_agrees_with_following_every_path(gpu, blocks):
    lines = [line for number, block in enumerate(blocks) for line in (f"block{number}:", *block)] + [
        "s_endpgm"
    ]
    target = wavesmith.target(gpu)
    kinds = {each.kind for each in wavesmith.check("\n".join(lines), gpu)}
    assert ("missing-wait" in kinds) == witness.races(witness.from_assembly(lines), target.version[0])
    assert not witness.races(witness.from_assembly(insert_waits(target, lines)), target.version[0])
