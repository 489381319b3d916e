"""Loads, stores and atomics in each kind of memory. s[60:61] points to the test's array."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import wavesmith
from tests.emulator.snippets import run

LANE = np.arange(64, dtype=np.uint32)
LDS = {"directives": {"group_segment_fixed_size": 2048}}


def resource(records, word1=0, word3=0):
    """Makes s[8:11] a descriptor of the array."""
    return f"s_mov_b32 s8, s60; s_or_b32 s9, s61, {word1}; s_mov_b32 s10, {records}; s_mov_b32 s11, {word3};"


def test_unaligned_and_partial_accesses():
    data = np.random.default_rng(0).integers(0, 256, 800, np.uint8)
    text = "global_load_dwordx2 v[2:3], v1, s[60:61] offset:-1; global_load_sbyte_d16_hi v4, v1, s[60:61]"
    result = run("gfx900", text, data, v1=11 * LANE + 1, v4=0x1234)
    assert result.wide("v2").tolist() == [int.from_bytes(data[i : i + 8], "little") for i in 11 * LANE]
    assert_array_equal(result["v4"], data.view(np.int8)[11 * LANE + 1].astype(np.uint32) << 16 | 0x1234)


@pytest.mark.parametrize(
    ("gpu", "word3"), [("gfx803", 0x27000), ("gfx942", 0x20000), ("gfx1100", 0x30016000)]
)
def test_a_buffer_checks_each_dword_against_its_range(gpu, word3):
    data = np.arange(1, 201, dtype=np.uint32)
    text = "buffer_load_dwordx2 v[2:3], v1, s[8:11], s2 offen; buffer_store_dword v4, v1, s[8:11], 0 offen"
    result = run(gpu, resource(100, 0, word3) + text, data, v1=8 * LANE, s2=8)
    lane = LANE[: result.lanes]
    assert_array_equal(result["v2"], (2 * lane + 3) * (lane < 12))
    assert_array_equal(result["v3"], (2 * lane + 4) * (lane < 11))
    assert np.flatnonzero(data == 0).tolist() == list(range(0, 25, 2))


def test_a_structured_buffer_counts_records():
    text = resource(10, 12 << 16, 0x20000) + "buffer_load_dword v2, v1, s[8:11], 0 idxen offset:4"
    result = run("gfx900", text, np.arange(30, dtype=np.uint32), v1=LANE)
    assert_array_equal(result["v2"], (3 * LANE + 1) * (LANE < 10))


@pytest.mark.parametrize("gpu", ["gfx900", "gfx1100"])
def test_typed_buffers_convert_channels(gpu):
    name = "BUF_FMT_8_8_UNORM" if gpu == "gfx1100" else "BUF_DATA_FORMAT_8_8,BUF_NUM_FORMAT_UNORM"
    data, address = np.arange(256, dtype=np.uint8), f"v1, s[8:11], 0 format:[{name}] offen"
    text = f"tbuffer_load_format_xyzw v[4:7], {address}; tbuffer_store_format_xy v[2:3], {address}"
    result = run(gpu, resource(256, 0, 3 << 28) + text, data, v1=2 * LANE, v2=0.2, v3=7.0)
    assert_array_equal(result.floats("v5"), ((2 * LANE[: result.lanes] + 1) / 255).astype(np.float32))
    assert (result["v6"][0], result.floats("v7")[0]) == (0, 1)
    assert data[:4].tolist() == [51, 255, 51, 255]


def test_a_descriptor_gives_the_format_and_picks_channels():
    signed_shorts, y_x_one = 5 << 15 | 5 << 12, 5 | 4 << 3 | 1 << 6
    text = resource(4, 0, signed_shorts | y_x_one) + "buffer_load_format_xyz v[2:4], off, s[8:11], 0"
    result = run("gfx900", text, np.array([-3, 4], np.int16))
    assert [result[name].view(np.int32)[0] for name in ("v2", "v3", "v4")] == [4, -3, 1]


def test_loads_into_lds():
    text = resource(256, 0, 0x20000) + "s_mov_b32 m0, 16; buffer_load_dword v1, s[8:11], 0 offen lds;"
    result = run(
        "gfx942", text + "ds_read_b32 v3, v2 offset:16", LANE.copy(), v1=252 - 4 * LANE, v2=4 * LANE, **LDS
    )
    assert_array_equal(result["v3"], LANE[::-1])


def test_transposing_load():
    text = "ds_write_b64 v1, v[2:3]; ds_read_b64_tr_b16 v[4:5], v1"
    elements = np.arange(256, dtype=np.uint16)
    result = run("gfx950", text, v1=8 * LANE, v2=elements.view(np.uint64), **LDS)
    assert_array_equal(result.wide("v4").view(np.uint16), elements.reshape(4, 4, 16).swapaxes(1, 2).ravel())


def test_scratch_is_private_and_has_a_flat_address():
    text = """scratch_store_b64 off, v[2:3], off offset:2; s_mov_b64 s[2:3], src_private_base;
        v_mov_b32 v4, 4; v_mov_b32 v5, s3; flat_load_b32 v6, v[4:5]"""
    directives = {"private_segment_fixed_size": 12, "enable_private_segment": 1}
    result = run("gfx1100", text, v2=LANE << 16, v3=7, directives=directives)
    assert_array_equal(result["v6"], LANE[:32] | 7 << 16)


def test_blocks_skip_what_m0_leaves_out():
    result = run("gfx1201", "s_mov_b32 m0, 5; global_load_block v[2:33], v1, s[60:61]", LANE + 1)
    assert [result[f"v{number}"][0] for number in range(2, 6)] == [1, 0, 3, 0]


def test_a_scalar_load_may_be_widened_but_not_misplaced():
    data = np.array([1, 2, 3], np.uint32)
    assert run("gfx900", "s_load_dwordx4 s[4:7], s[60:61], 0", data)["s6"] == 3
    for text in "s_load_dword s4, s[60:61], 12", "s_load_dwordx4 s[4:7], s[60:61], 4":
        with pytest.raises(wavesmith.EmulationError, match="out of bounds of argument 1"):
            run("gfx900", text, data)


ATOMICS = {
    "add": lambda old, a, b: (old + a) % 2**32,
    "sub": lambda old, a, b: (old - a) % 2**32,
    "umax": lambda old, a, b: max(old, a),
    "xor": lambda old, a, b: old ^ a,
    "swap": lambda old, a, b: a,
    "inc": lambda old, a, b: 0 if old >= a else old + 1,
    "dec": lambda old, a, b: a if old == 0 or old > a else old - 1,
    "cmpswap": lambda old, a, b: a if old == b else old,
}


@pytest.mark.parametrize("name", ATOMICS)
@settings(max_examples=15)
@given(st.integers(1, 40), st.integers(0, 2**32 - 1))
def test_atomics_go_in_lane_order(name, cells, seed):
    random = np.random.default_rng(seed)
    memory, (a, b) = random.integers(0, 4, cells, np.uint32), random.integers(0, 4, (2, 64), np.uint32)
    index, expected, found = random.integers(0, cells, 64, np.uint32), memory.tolist(), []
    for cell, *data in zip(index, a.tolist(), b.tolist(), strict=True):
        found.append(expected[cell])
        expected[cell] = ATOMICS[name](expected[cell], *data)
    text = f"global_atomic_{name} v4, v1, {'v[2:3]' if name == 'cmpswap' else 'v2'}, s[60:61] glc"
    result = run("gfx900", text, memory, v1=4 * index, v2=a, v3=b)
    assert (result["v4"].tolist(), memory.tolist()) == (found, expected)


def test_packed_atomics_and_counters():
    sums = np.zeros(2, np.float16)
    text = "global_atomic_pk_add_f16 v1, v2, s[60:61]; s_mov_b32 m0, 0; ds_write_b32 v1, v1;"
    text += "s_mov_b64 exec, 7; ds_append v3; ds_append v3"
    result = run("gfx942", text, sums, v2=np.array([1, -2], np.float16).view(np.uint32), **LDS)
    assert (sums.tolist(), result["v3"][0]) == ([64, -128], 3)


def test_with_ecc_a_load_of_a_half_clears_the_other():
    result = run("gfx942", "global_load_short_d16_hi v2, v1, s[60:61]", np.array([7], np.uint16), v2=0x1234)
    assert result["v2"][0] == 7 << 16
