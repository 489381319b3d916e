"""Realistic kernels give what llc's code gives, in about as many instructions."""

import numpy as np
import pytest

import wavesmith
from tests.compiler import workloads

BUILDS = {"gfx942": "O2", "gfx1201": "O3"}
RUNS = [(name, gpu, level) for gpu, level in BUILDS.items() for name in workloads.names(gpu)]
RUNS += [("attention", "gfx908", "O2"), ("gemm_wide", "gfx908", "O3"), ("gemm_wide", "gfx90a", "O3")]


def compared(source, name, gpu):
    code = wavesmith.compile(source, verify_each=True)
    assert not wavesmith.check(code, strict=True)
    (ours, executed), (theirs, by_llvm) = (
        workloads.run(each.kernels[name]) for each in (code, workloads.by_llvm(source, gpu))
    )
    assert theirs.any()
    np.testing.assert_array_equal(ours.view(np.uint32), theirs.view(np.uint32))
    return code.kernels[name], executed / by_llvm


@pytest.mark.parametrize(("name", "gpu", "level"), RUNS)
def test_workload(name, gpu, level):
    kernel, ratio = compared(workloads.build(name, gpu, level), name, gpu)
    assert ratio <= 1.15
    assert gpu == "gfx908" or not kernel.vgpr_spills


@pytest.mark.parametrize(("gpu", "registers"), [("gfx908", 40), ("gfx90a", 56), ("gfx942", 272)])
def test_sums_with_too_few_registers(gpu, registers, tmp_path):
    name = "gemm_wide" if registers > 256 else "attention"
    limit = f'"amdgpu-num-vgpr"="{registers}" "target-cpu"'
    (tmp_path / "k.ll").write_text(workloads.build(name, gpu).read_text().replace('"target-cpu"', limit))
    kernel, _ = compared(tmp_path / "k.ll", name, gpu)
    assert kernel.vgpr_spills and kernel.vgprs <= registers
