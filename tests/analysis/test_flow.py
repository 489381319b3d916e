import pytest

import wavesmith
from tests.analysis.snippets import findings

LOAD, USE, RETURN = "global_load_dword v1, v0, s[0:1]", "v_mov_b32 v2, v1", "s_setpc_b64 s[30:31]"
WAIT = "s_waitcnt vmcnt(0)"
FAR = "s_getpc_b64 s[4:5] | s_add_u32 s4, s4, far@rel32@lo+4 | s_addc_u32 s5, s5, far@rel32@hi+12"


def test_a_subroutine_returns_to_its_own_callers():
    calls = f"s_call_b64 s[30:31], idle | {USE} | s_call_b64 s[30:31], loads | {USE} | s_endpgm"
    text = f"{calls} | idle: | {RETURN} | loads: | {LOAD} | {RETURN}"
    assert findings("gfx900", text) == [("missing-wait", 4, WAIT)]


def test_one_callers_loads_do_not_return_to_another():
    call = "s_call_b64 s[30:31], shared"
    assert findings("gfx900", f"{call} | {USE} | {LOAD} | {call} | s_endpgm | shared: | {RETURN}") == []


def test_a_subroutine_needs_the_strictest_of_its_callers_waits():
    call, other = "s_call_b64 s[30:31], shared", "global_load_dword v3, v0, s[0:1]"
    text = f"{LOAD} | {other} | {call} | {LOAD} | {call} | s_endpgm | shared: | {USE} | {RETURN}"
    assert findings("gfx900", text) == [("missing-wait", 8, WAIT)]


def test_an_address_is_followed_through_branches_copies_and_sums():
    address = "s_getpc_b64 s[4:5] | here: | s_cbranch_scc0 on | s_nop 0 | on: | s_add_u32 s6, s4, far-here"
    text = f"{LOAD} | {address} | s_mov_b64 s[8:9], s[6:7] | s_setpc_b64 s[8:9] | far: | {USE} | s_endpgm"
    assert findings("gfx900", text) == [("missing-wait", 11, WAIT)]


def test_a_long_jump_is_followed():
    text = f"{LOAD} | {FAR} | s_setpc_b64 s[4:5] | s_endpgm | far: | {USE} | s_endpgm"
    assert findings("gfx900", text) == [("missing-wait", 8, WAIT)]


def test_a_function_waits_for_its_caller_and_before_it_returns():
    head, entry = ".type f,@function | f:", "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)"
    assert [line for _, line, _ in findings("gfx900", f"{head} | {USE} | {RETURN}")] == [3]
    assert findings("gfx900", f"{head} | {entry} | {LOAD} | {RETURN}") == [("missing-wait", 5, WAIT)]


def test_code_with_no_symbols_is_checked_once_from_each_start():
    text = f"s_branch on | s_nop 0 | on: | {LOAD} | {USE} | s_endpgm | {LOAD} | {USE}"
    assert findings("gfx900", text) == [("missing-wait", 5, WAIT), ("missing-wait", 8, WAIT)]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("s_branch 100 | s_endpgm", "bad-branch"),
        ("s_cbranch_scc0 1 | v_mov_b32 v0, 0xbf810000 | s_endpgm", "bad-branch"),
        ("s_nop 0 | .long 0xffffffff", "invalid-instruction"),
    ],
)
def test_control_goes_wrong(text, kind):
    assert {each[0] for each in findings("gfx900", text)} == {kind}


def test_unused_bits_do_not_hide_an_instruction():
    data = bytearray(
        wavesmith.target("gfx950").encode(
            "v_mfma_scale_f32_16x16x128_f8f6f4 v[4:7], v[8:15], v[16:23], v[4:7], v1, v2"
        )
    )
    data[1] |= 0x60
    text = f"{LOAD} | .byte {', '.join(map(str, data))} | s_nop 10 | v_mov_b32 v0, v4"
    assert findings("gfx950", text) == [("missing-wait", 2, WAIT), ("mfma-valu", 4, "s_nop 0")]
