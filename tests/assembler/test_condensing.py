"""A source that several cores read gives what one core gives: the same bytes, or the same messages."""

import math
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wavesmith
from tests.objects.samples import SAXPY, compiled
from wavesmith.assembler import Options, Program, condensing
from wavesmith.assembler.source import Source

FILLER = "v_mov_b32 v1, v2 ; a comment\nv_add_f32 v3, v1, v2\n" * 20


def outcome(source, gpu, cores):
    """With no cores, it is read in order."""
    with patch.multiple(condensing, SHORTEST_SOURCE=0 if cores else math.inf, STRETCH=700):
        try:
            program = Program(source, Options(gpu), "in.s", cores)
            return program.relocatable(), program.loadable(), list(map(str, program.remarks))
        except wavesmith.AssemblyError as error:
            return error.report()


@pytest.mark.parametrize(("gpu", "wave64"), [("gfx942", False), ("gfx1100", True), ("gfx1201", False)])
def test_compiler_output_is_condensed(gpu, wave64):
    source = compiled(gpu, "assembly", wave64).decode()
    with patch.object(condensing, "SHORTEST_SOURCE", 0):
        short = condensing.Condensed(Source(source, ""), Options(), 1).source
    assert "\tv_" not in short.text
    assert outcome(source, None, 3) == outcome(source, None, 0)


@pytest.mark.parametrize(
    "middle",
    [
        "v_mov_b32 v999, 0",
        's_nop 0\n.warning "here"',
        "s_mov_b32 s0, absent@rel32@lo",
        ".macro v_add_f32 a, b, c\ns_nop 1\n.endm",
        ".long .amdgcn.next_free_vgpr",
        f"/*\n{FILLER}*/",
        f".if 0\n{FILLER}.endif",
        "v_mov_b32 = 3\nback: s_branch back\n.long v_mov_b32",
        ".La:\ns_nop 0\n\ns_cbranch_scc0 .Lb\ns_branch .La\n.Lb:\n.Lc:",
        f"s_branch .Lfar\n.La:\ns_branch .La\n.p2align 6\n{FILLER}.Lfar:\ns_branch .La\n.long .Lfar - .La",
        ".La:\n.La:",
        f".La:\n{FILLER * 3}.La:",
        ".La:\ns_branch .La\n.La = 4",
        ".La:\ns_branch .La\n.globl .La",
        "s_branch .Lnowhere",
        "s_branch .La\ns_branch  = 3\n.La:",
        "s_branch .La\ns_branch .\n.La:",
        "s_branch s0\ns0:",
        "s_branch out\ns_branch out\nout:\n.weak out",
        ".wavesmith_condensed 0",
        "v_dual_mov_b32 v0 :: v_dual_add_f32 v1, v3, v4, v5",
        SAXPY.replace(".amdgpu_metadata", ".amdgpu_metadata junk"),
        f".if 0\n{SAXPY}\n.endif",
        "s_nop .La\n.La:",
        ".if 0\ns_nop 0\n.La:\n.endif\ns_nop 0\ns_branch .La",
        '.La:\ns_nop 0\ns_branch ".La"',
        'ds_swizzle_b32 v2, v4 offset:swizzle(BITMASK_PERM, "01pip")',
        SAXPY.replace("    .vgpr_count: 3", "    .vgpr_count: 3\n    .note:\n      s_nop 0"),
    ],
    ids=lambda text: text[:20],
)
def test_what_depends_on_its_place(middle):
    source = f"{FILLER}{middle}\n.text\n{FILLER}s_endpgm"
    assert outcome(source, "gfx942", 2) == outcome(source, "gfx942", 0)


@pytest.mark.parametrize(("gpu", "dwords"), [("gfx1010", 0x3F), ("gfx942", 0x7FFF), ("gfx942", 0x8000)])
def test_branches_that_need_padding_or_do_not_reach(gpu, dwords):
    source = "s_nop 0\ns_branch .La\n" + "s_nop 0\n" * dwords + ".La:\n" + "s_nop 0\n" * 2 * dwords
    assert outcome(source, gpu, 2) == outcome(source, gpu, 0)


@pytest.mark.parametrize(
    "head",
    [
        '.if 0\n.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n.endif\n{target}',
        "{target}\n.set UC_VERSION_GFX11, 2",
        ".set UC_VERSION_GFX11, 2\n{target}",
    ],
)
def test_what_depends_on_the_gpu(head):
    source = head.format(target='.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"')
    source += f"\n{FILLER}" + "s_version UC_VERSION_GFX11\n" * ("UC_" in head)
    assert outcome(source, None, 1) == outcome(source, None, 0)


@given(st.data())
def test_labels_and_branches_in_any_order(data):
    labels = [".La", ".Lb.1", "first", "second", "$third"]
    uses = ["s_branch {}", "s_cbranch_scc0 {}", "s_branch {}+4", ".long {}", ".globl {}", ".size {}, 4"]
    lines = [f"{label}:" for label in labels] + ["s_nop 0\n" * 30, ".p2align 4", ".long 7", "", "s_nop 1"] * 2
    lines += data.draw(st.lists(st.builds(str.format, st.sampled_from(uses), st.sampled_from(labels))))
    source = "\n".join(["s_nop 0", *data.draw(st.permutations(lines))])
    assert outcome(source, "gfx942", 1) == outcome(source, "gfx942", 0)
