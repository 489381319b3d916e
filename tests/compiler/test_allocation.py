"""Spilling, code too long for one branch, and the check of the allocation itself."""

import numpy as np
import pytest

import wavesmith
from tests import kernels
from wavesmith.compiler import Compilation, Options
from wavesmith.compiler.allocating import allocation
from wavesmith.compiler.emitting import reaching

NAMES = (
    "many_registers",
    "divide_64",
    "nested_loops",
    "uniform_arithmetic",
    "private_sort",
    "generic_pointers",
    "double_divide",
    "switch_cases",
)
CASES = [kernels.CASES[name] for name in NAMES]


def assert_right(code):
    for case in CASES:
        case.check(code)
    assert not wavesmith.check(code, strict=True)


@pytest.mark.parametrize("gpu", ["gfx803", "gfx942", "gfx1030", "gfx1201"])
def test_both_banks_spill(gpu):
    source = kernels.build(gpu, *CASES, output="ir").read_text()
    limits = (
        '"amdgpu-num-vgpr"="14" '
        f'"amdgpu-num-sgpr"="{24 if gpu in ("gfx803", "gfx1030") else 16}" "target-cpu"'
    )
    code = wavesmith.compile(source.replace('"target-cpu"', limits), verify_each=True)
    assert max(kernel.vgprs for kernel in code.kernels.values()) <= 14
    assert any(kernel.vgpr_spills for kernel in code.kernels.values())
    assert_right(code)


@pytest.mark.parametrize("gpu", ["gfx900", "gfx942", "gfx1100"])
def test_more_values_than_registers(gpu):
    """All stay live across a loop. The VGPRs' slots lie beyond the reach of an instruction's offset."""
    source = """#include "common.h"
    KERNEL crowded(GLOBAL u32 *restrict out, GLOBAL const u32 *restrict in, u32 n) {
      u32 i = THREAD(x), own[300], shared[130];
      volatile u32 padding[1100];
      padding[n] = i;
      _Pragma("unroll") for (u32 k = 0; k < 300; k++) own[k] = in[i + k];
      _Pragma("unroll") for (u32 k = 0; k < 130; k++) shared[k] = in[k];
      _Pragma("nounroll") for (u32 round = 0; round < n; round++) {
        _Pragma("unroll") for (u32 k = 0; k < 130; k++) shared[k] += shared[(k + 7) % 130] >> 1;
        _Pragma("unroll") for (u32 k = 0; k < 300; k++) own[k] ^= own[(k + 11) % 300] + shared[k % 130];
      }
      _Pragma("unroll") for (u32 k = 0; k < 300; k++) out[300 * i + k] = own[k] + padding[n];
    }"""
    kernel = wavesmith.compile(kernels.clang(source, kernels.clang_options(gpu, output="ir"))).kernels[
        "crowded"
    ]
    assert (kernel.metadata.get(".agpr_count") or kernel.vgpr_spills) and kernel.sgpr_spills
    ours, hosts = (
        [np.zeros(300 * 40, np.uint32), np.arange(400, dtype=np.uint32) ** 3, np.uint32(2)] for _ in range(2)
    )
    kernel.run(*ours, groups=1, threads=40)
    kernels.building.run_on_host(source, "crowded", hosts, 1, 40)
    np.testing.assert_array_equal(ours[0], hosts[0])


def test_far_branches_hop(monkeypatch):
    monkeypatch.setattr(reaching, "_LINES_BETWEEN_STOPS", 9)
    source = kernels.build("gfx1030", *CASES, output="ir").read_text()
    assert "_hop" in Compilation(source).assembly()
    assert_right(wavesmith.compile(source))


def test_the_audit_finds_a_wrong_allocation(monkeypatch):
    monkeypatch.setattr(allocation, "_overlap", lambda *_: False)
    source = kernels.build("gfx900", *CASES, output="ir").read_text()
    with pytest.raises(wavesmith.CompileError, match="after it was overwritten"):
        Compilation(source, options=Options(verify_each=True))
