"""Reads of LDS wait for their users where that saves registers, and never pass what they must not."""

import numpy as np

import wavesmith
from tests import kernels
from wavesmith.compiler.optimizing import sinking


def test_reads_of_lds_wait_for_their_users():
    source = """#include "common.h"
    KERNEL folded(GLOBAL u32x4 *data) {
      SHARED u32x4 shared[64];
      u32x4 read[32], total = 0;
      shared[THREAD(x)] = data[THREAD(x)];
      BARRIER();
      _Pragma("unroll") for (u32 k = 0; k < 32; k++) read[k] = shared[THREAD(x) / 2 + k];
      _Pragma("unroll") for (u32 k = 0; k < 32; k++) total = (total >> 1) ^ read[k];
      data[THREAD(x)] = total;
    }"""
    text = kernels.clang(source, kernels.clang_options("gfx1100", output="ir")).read_text()
    kernel = wavesmith.compile(text, verify_each=True).kernels["folded"]
    assert kernel.vgprs < 32
    ours, hosts = ([np.arange(256, dtype=np.uint32) ** 3] for _ in range(2))
    kernel.run(*ours, groups=1, threads=64)
    kernels.building.run_on_host(source, "folded", hosts, 1, 64)
    np.testing.assert_array_equal(ours, hosts)


def test_the_suite_with_every_block_reordered(monkeypatch):
    monkeypatch.setattr(sinking, "_CROWDED", 0)
    monkeypatch.setattr(sinking, "_LEAST_SAVING", -1000)
    cases = kernels.cases("gfx942")
    code = wavesmith.compile(kernels.build("gfx942", *cases, output="ir"), verify_each=True)
    for case in cases:
        case.check(code)
