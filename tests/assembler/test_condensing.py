"""A source that several cores read gives what one core gives: the same bytes, or the same messages."""

import pytest

import wavesmith
from tests.objects.samples import SAXPY, compiled
from wavesmith.assembler import Options, Program, condensing
from wavesmith.assembler.source import Source
from wavesmith.cli.output import at_once

FILLER = "v_mov_b32 v1, v2 ; a comment\nv_add_f32 v3, v1, v2\n" * 20


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(condensing, "SHORTEST_STRETCH", 100)


def outcome(source, gpu, cores):
    try:
        program = Program(source, Options(gpu), "in.s", cores)
        return program.loadable(), list(map(str, program.remarks))
    except wavesmith.AssemblyError as error:
        return error.report()


@pytest.mark.parametrize(("gpu", "wave64"), [("gfx942", False), ("gfx1100", True), ("gfx1201", False)])
def test_compiler_output_is_condensed(gpu, wave64):
    source = compiled(gpu, "assembly", wave64).decode()
    condensed = condensing.condense(Source(source, ""), Options(), 3, at_once)
    assert sum(map(len, condensed.runs.values())) > 1000
    assert outcome(source, None, (3, at_once)) == (bytes(wavesmith.assemble(source)), [])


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
    assert outcome(source, "gfx942", (2, at_once)) == outcome(source, "gfx942", None)


@pytest.mark.parametrize(("gpu", "dwords"), [("gfx1010", 0x3F), ("gfx942", 0x7FFF), ("gfx942", 0x8000)])
def test_branches_that_need_padding_or_do_not_reach(gpu, dwords):
    source = "s_nop 0\ns_branch .La\n" + "s_nop 0\n" * dwords + ".La:\n" + "s_nop 0\n" * 2 * dwords
    assert outcome(source, gpu, (2, at_once)) == outcome(source, gpu, None)
