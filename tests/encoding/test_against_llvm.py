"""A seeded slice of `differential`, which compares generated instructions with LLVM."""

import re
import subprocess

import pytest

import wavesmith
from tests.encoding import llvm
from tests.encoding.differential import Comparison
from tests.references import llvm_tool
from wavesmith.encoding import gpu_names

WHOLE = [
    "gfx704",
    "gfx803",
    "gfx900",
    "gfx950",
    "gfx1010",
    "gfx1030:+wavefrontsize64",
    "gfx1100",
    "gfx1201",
    "gfx1250:+real-true16",
]


@pytest.mark.parametrize("target", WHOLE)
def test_every_form(target):
    comparison = Comparison(*target.split(":"))
    assert comparison.run(rounds=1, sweep=False, respell=True) == []
    assert comparison.counts["generated"] > 1500


@pytest.mark.parametrize("name", gpu_names())
def test_a_sample_of_each_gpu(name):
    assert Comparison(name).run(rounds=1, share=0.04, sweep=False) == []


@pytest.mark.parametrize("name", ["gfx942", "gfx1151"])
def test_no_opcode_is_missing(name):
    comparison = Comparison(name)
    comparison.sweep(comparison.instances(rounds=1))
    assert comparison.differences == []
    assert comparison.counts["mapped both ways by LLVM"] > 2000


# Too rare for the slices above to meet.
RARE = {
    "gfx803": [
        "v_movrelsd_b32 v1, lds_direct",
        "v_movrels_b32_e64 v1, lds_direct",
        "v_writelane_b32 v1, m0, s2",
        "v_writelane_b32 v1, s2, m0",
        "v_writelane_b32 v1, m0, m0",
    ],
    "gfx900": [
        "v_madmk_f16 v1, v2, -1, v3",
        "v_madak_f16 v1, -17, v2, -17",
        "v_madak_f16 v1, -17, v2, 0xffef",
        "v_madak_f32 v1, neg(1.0), v2, 3.5",
        "v_swap_b32 v1, lds_direct",
        "s_cbranch_join src_shared_base",
    ],
    "gfx950": ["v_mfma_f32_16x16x128_f8f6f4 a[4:7], v[0:7], a[8:15], a[0:3] cbsz:7"],
    "gfx1100": [
        "v_dot2acc_f32_f16 v1, -|0.5|, v2",
        "v_dual_mul_f32 v1, neg(61), v3 :: v_dual_mov_b32 v2, v4",
    ],
    "gfx1250": [
        "v_dual_mul_f32 v237, neg(61), v219 :: v_dual_max_i32 v66, -2, v10",
        "v_lshlrev_b64 v[2:3], s1, s[2:3]",
        "v_lshrrev_b64 v[2:3], s1, s[2:3]",
        "v_wmma_f32_16x16x16_f16 v[82:89], v[226:229], v[188:191], v[6:13]",
    ],
    "gfx1251": ["v_div_scale_f64_e64_dpp v[6:7], s18, -v[8:9], s[2:3], 1.0 mul:2 row_share:11"],
}


@pytest.mark.parametrize("name", RARE)
def test_rare_operands(name):
    ours = map(Comparison(name).encode, RARE[name])
    for text, mine, theirs in zip(RARE[name], ours, llvm.assemble(name, "", RARE[name]), strict=True):
        assert mine == theirs or type(mine) is type(theirs) is str, text


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("gfx1250", "27006dd732670204"),
        ("gfx1250", "8c0028cc0819031c"),
        ("gfx90a", "00c0a0e000000000"),
        ("gfx950", "0068acd3ae550300488cadd36c512285"),
    ],
)
def test_fields_that_other_tools_fill_and_nothing_reads(name, data):
    window = bytes.fromhex(data)
    assert [Comparison(name).decode(window)] == llvm.disassemble(name, "", [window])


def test_every_processor_that_llvm_lists_is_known():
    done = subprocess.run(
        [llvm_tool("llvm-mc"), "-triple=amdgcn", "-mcpu=help"], input=b"", capture_output=True
    )
    names = set(re.findall(r"(\S+) +- Select the \S+ processor", done.stderr.decode())) - {
        "generic",
        "generic-hsa",
    }
    assert len(names) > 70
    assert {wavesmith.target(name).name for name in names} == set(gpu_names())
