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


def test_a_computed_return_goes_to_where_its_path_took_the_address():
    def visit(n):
        return f"s_getpc_b64 s[4:5] | s_branch first | s_branch second | back{n}:"

    first, second = (f"s_add_u32 s6, s4, {distance} | s_setpc_b64 s[6:7]" for distance in (4, 8))
    shared = f"s_endpgm | first: | {first} | second: | {second}"
    assert findings("gfx900", f"{visit(0)} | {USE} | {LOAD} | {visit(1)} | {shared}") == []
    assert findings("gfx900", f"{LOAD} | {visit(0)} | {visit(1)} | {USE} | {shared}") == [
        ("missing-wait", 10, WAIT)
    ]


@pytest.mark.parametrize(
    ("between", "branch", "count"),
    [
        ("s_nop 0", "s_cbranch_scc0", 0),
        ("s_nop 0", "s_cbranch_scc1", 1),
        ("s_mov_b32 s4, s5", "s_cbranch_scc0", 1),
    ],
)
def test_one_comparison_has_one_answer(between, branch, count):
    first = f"s_cmp_eq_u32 s4, 0 | s_cbranch_scc1 on | {LOAD} | on:"
    second = f"s_cmp_eq_u32 s4, 0 | {branch} end | {USE} | end: | s_endpgm"
    assert len(findings("gfx900", f"{first} | {between} | {second}")) == count


def test_nested_subroutines_return_to_their_own_callers():
    outer, inner = "s_call_b64 s[30:31], outer", "s_call_b64 s[32:33], inner"
    shared = f"outer: | {inner} | {inner} | {RETURN} | inner: | s_setpc_b64 s[32:33]"
    assert findings("gfx900", f"{outer} | {USE} | {LOAD} | {outer} | s_endpgm | {shared}") == []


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


@pytest.mark.parametrize(
    ("text", "cleared"),
    [
        ("tensor_load_to_lds s[0:3], s[4:11]", 0x7C00000000400001),
        ("v_wmma_f32_32x16x128_f4 v[0:15], v[16:31], v[32:39], 0", 1 << 14),
        ("v_wmma_scale_f32_32x16x128_f4 v[0:15], v[16:31], v[32:39], 0, v40, v41", 1 << 58 | 1 << 78),
    ],
)
def test_amds_assembler_leaves_unread_fields_zero(text, cleared):
    gpu = wavesmith.target("gfx1250")
    data = gpu.encode(text)
    word = int.from_bytes(data, "little")
    assert word & cleared == cleared
    assert str(gpu.decode((word ^ cleared).to_bytes(len(data), "little"))) == text
