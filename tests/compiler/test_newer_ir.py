"""What LLVM writes after version 22, as in the IR of today's Triton."""

import numpy as np
import pytest

import wavesmith
from wavesmith.compiler import Compilation


def module(body, attributes="", triple="amdgpu9.42"):
    return f"""target triple = "{triple}-amd-amdhsa"
    @lds = addrspace(3) global [64 x i32] poison
    define amdgpu_kernel void @k(ptr addrspace(1) inreg %p) #0 {{
      %t = call i32 @llvm.amdgcn.workitem.id.x()
      %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
      {body}
      ret void
    }}
    attributes #0 = {{ nounwind {attributes} }}
    !0 = !{{!"amdgpu-synchronize-as", !"local"}}"""


def after_running(source, threads=1):
    data = np.arange(128, dtype=np.uint32)
    wavesmith.compile(source).kernels["k"].run(data, groups=1, threads=threads)
    return data


@pytest.mark.parametrize(("triple", "gpu"), [("9.0a", "gfx90a"), ("11.00", "gfx1100"), ("12.01", "gfx1201")])
def test_the_triple_names_the_gpu(triple, gpu):
    assert Compilation(module("", triple=f"amdgpu{triple}")).gpu == gpu


@pytest.mark.parametrize(
    ("constant", "bits"),
    [
        ("float f0x3FB8AA3B", 0x3FB8AA3B),
        ("float 1.800000e-01", 0x3E3851EC),
        ("float -0x1.8p1", 0xC0400000),
        ("float +inf", 0x7F800000),
        ("float -qnan", 0xFFC00000),
        ("half +snan(0x5)", 0x7C05),
        ("bfloat +nan(0x3F)", 0x7FFF),
        ("bfloat 1.000000e-01", 0x3DCD),
        ("bfloat -inf", 0xFF80),
    ],
)
def test_floats(constant, bits):
    assert after_running(module(f"store {constant}, ptr addrspace(1) %p"))[0] == bits


@pytest.mark.parametrize(
    ("modes", "single", "others"),
    [("preservesign", 0, 0), ("float: preservesign", 0, 3), ("preservesign, float: ieee", 3, 0)],
)
def test_denormal_modes(modes, single, others):
    text = Compilation(module("", f"denormal_fpenv({modes})")).assembly()
    assert f"denorm_mode_32 {single}" in text
    assert f"denorm_mode_16_64 {others}" in text


def test_a_wave_knows_its_number():
    body = "%w = call i32 @llvm.amdgcn.wave.id()\nstore i32 %w, ptr addrspace(1) %own"
    np.testing.assert_array_equal(
        after_running(module(body, triple="amdgpu12.01"), 128), np.arange(128) // 32
    )


def test_the_source_awaits_its_asynchronous_loads():
    operands = "ptr addrspace(1) %own, ptr addrspace(3) @lds, i32 4, i32 0, i32 0"
    source = module(f"""
      call void @llvm.amdgcn.global.load.async.lds({operands})
      call void @llvm.amdgcn.asyncmark()
      call void @llvm.amdgcn.wait.asyncmark(i16 0)
      %v = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @lds, i32 9)
      store i32 %v, ptr addrspace(1) %own""")
    text = Compilation(source).assembly()
    assert text.index("global_load_lds") < text.index("vmcnt(0)") < text.index("ds_read")
    assert set(after_running(source, 64)[:64]) == {9}


@pytest.mark.parametrize(("mark", "awaits_stores"), [("", True), (", !mmra !0", False)])
def test_a_fence_for_lds_leaves_other_memory_alone(mark, awaits_stores):
    body = "store i32 1, ptr addrspace(1) %own\nstore i32 %t, ptr addrspace(3) @lds\n"
    body += f'fence syncscope("workgroup") release{mark}\ncall void @llvm.amdgcn.s.barrier()'
    text = Compilation(module(body, triple="amdgpu11.00")).assembly()
    assert "lgkmcnt(0)" in text.partition("ds_store")[2]
    assert ("vscnt" in text) == awaits_stores
