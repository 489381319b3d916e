"""The listing is llvm-objdump's, however it is cut into parts."""

import random

import pytest

import wavesmith
from tests.disassembler.oracle import llvm_objdump
from tests.objects.samples import compiled
from tests.references import rocrand
from wavesmith.disassembler import listing

ODDITIES = """
first: s_branch first
    s_cbranch_scc0 .Lnameless
    s_branch 100
.Lnameless: v_mov_b32 v0, 0
    .long 0xffffffff, 0, 0, 0
    v_add_f32_e64 v0, 1.5, v1
    v_mov_b32 v0, lit(0)
    .long 0
.type table, @object
table: .ascii "some text"
    .byte 0, 0, 0
.type "100%", @function
"100%": s_branch "100%"
    .byte 1, 2, 3
"""


def body(text):
    return text.partition("elf64-amdgpu")[2].splitlines()


@pytest.mark.parametrize("gpu", ["gfx803", "gfx900", "gfx90a:xnack-", "gfx1030"])
def test_a_shipped_library(gpu):
    code = wavesmith.load(rocrand(), gpu)
    assert body(code.listing()) == body(llvm_objdump(bytes(code)))


@pytest.mark.parametrize("gpu", ["gfx942", "gfx1100", "gfx1201"])
@pytest.mark.parametrize("relocatable", [False, True])
def test_compiled_code(gpu, relocatable):
    data = compiled(gpu, relocatable=relocatable)
    assert body(wavesmith.load(data).listing()) == body(llvm_objdump(data))


def test_labels_zeros_data_and_bytes_that_are_no_instruction():
    code = wavesmith.assemble(ODDITIES, "gfx1030", relocatable=True)
    assert body(code.listing()) == body(llvm_objdump(bytes(code)))


def test_the_wave_size_comes_from_the_descriptor():
    data = compiled("gfx1100", wave64=True)
    assert body(wavesmith.load(data).listing()) == body(llvm_objdump(data, "--mattr=+wavefrontsize64"))


def test_registers_from_v256_on():
    lines = "v_fma_f32 v1, -v1, |v10|, v1\nds_store_b64 v1, v[2:3]\n"
    lines += "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, s2\n"
    source = f"s_set_vgpr_msb 0x79\n{lines}s_cbranch_scc0 0\n{lines}s_set_vgpr_msb 4\n{lines}next:\n{lines}"
    code = wavesmith.assemble(source, "gfx1250")
    assert "|v10 /*v522*/|" in code.listing()
    assert body(code.listing()) == body(llvm_objdump(bytes(code)))


def test_one_kernel():
    code = wavesmith.load(compiled("gfx942"))
    lines = body(code.listing("lookup*"))
    assert [line.split()[1] for line in lines if line.endswith(">:")] == ["<lookup_table>:"]
    assert len(lines) - 5 == len(list(code.kernels["lookup_table"].instructions()))


@pytest.mark.parametrize("gpu", ["gfx950", "gfx1100", "gfx1201"])
def test_parts_join_to_the_same_text(gpu, monkeypatch):
    rng = random.Random(1)
    real = bytes(wavesmith.load(compiled("gfx1100")).section(".text").data)
    code = b"".join(
        rng.choice([rng.randbytes(200), bytes(4 * rng.randrange(40)), real[:800]]) for _ in range(60)
    )
    extents = [listing.raw_extent(code, wavesmith.target(gpu))]
    whole = b"".join(listing.text_of(extents))
    monkeypatch.setattr(listing, "_STEP", 64)
    parts = [b"".join(listing.text_of(part)) for part in listing.cut_up(extents, 1000)]
    assert b"".join(parts) == whole
    assert sum(map(bool, parts)) > len(parts) / 2
