"""Whole sources give the sections, symbols and relocations that llvm-mc gives, and link as lld links them."""

import random
from pathlib import Path

import pytest

import wavesmith
from tests import kernels
from tests.assembler import oracle
from tests.references import ROOT

SOURCES = Path(__file__).with_name("sources")
FAMILIES = [
    "gfx600",
    "gfx700",
    "gfx803",
    "gfx900",
    "gfx90a",
    "gfx950",
    "gfx1010",
    "gfx1100",
    "gfx1201",
    "gfx1250",
]


def assert_like_llvm(source, gpu, *options, links=True, **keywords):
    theirs = oracle.llvm_mc(source, gpu, f"-I{SOURCES}", *options)
    assert theirs, "llvm-mc refuses the source"
    ours = wavesmith.assemble(source, gpu, relocatable=True, include=[SOURCES], **keywords)
    assert not list(oracle.differences(oracle.relocatable_view(bytes(ours)), oracle.relocatable_view(theirs)))
    if links:
        linked = oracle.loadable_view(oracle.lld(theirs))
        for code in wavesmith.assemble(source, gpu, include=[SOURCES], **keywords), ours.linked():
            assert not list(oracle.differences(oracle.loadable_view(bytes(code)), linked))


@pytest.mark.parametrize("name", ["macros", "expressions", "data", "linking"])
def test_the_language(name):
    assert_like_llvm((SOURCES / f"{name}.s").read_text(), "gfx90a")


def test_what_is_left_to_a_linker():
    assert_like_llvm((SOURCES / "relocations.s").read_text(), "gfx1100", links=False)


@pytest.mark.parametrize("version", [4, 5, 6])
def test_code_object_versions(version):
    source = (ROOT / "examples/saxpy.s").read_text()
    assert_like_llvm(source, "gfx942", f"--amdhsa-code-object-version={version}", version=version)


@pytest.mark.parametrize("gpu", FAMILIES)
def test_compiler_output(gpu):
    names = ("saxpy", "calls", "lookup_table", "reduce_sum", "switch_cases", "private_sort")
    text = "\n".join((kernels.building.SOURCES / f"{name}.cl").read_text() for name in names)
    options = [*kernels.clang_options(gpu, output="assembly"), "-fno-addrsig"]
    options += ["-cl-std=CL1.2", "-fvisibility=protected"]
    assert_like_llvm(kernels.clang(text, options).read_text(), gpu)


def test_debug_directives_leave_the_code_as_it_is():
    text = (kernels.building.SOURCES / "calls.cl").read_text()
    source = kernels.clang(text, [*kernels.clang_options("gfx942", output="assembly"), "-g"]).read_text()
    assert ".loc" in source
    assert_like_llvm(source, "gfx942", links=False)


def test_wave64_is_taken_from_the_descriptors():
    text = (kernels.building.SOURCES / "gcd.cl").read_text()
    source = kernels.clang(text, kernels.clang_options("gfx1100", output="assembly", wave64=True)).read_text()
    assert_like_llvm(source, "gfx1100", "-mattr=+wavefrontsize64")


@pytest.mark.parametrize("between", [62, 63, 64])
def test_the_branch_offset_that_gfx1010_gets_wrong(between):
    assert_like_llvm(f"s_branch far\n.rept {between}\ns_nop 1\n.endr\nfar: s_endpgm\n", "gfx1010")


def test_a_line_seen_before_follows_symbols_and_macros():
    line = "v_add_f32 v[n], n, v1\nv_mov_b32 v1, v2\nv_mov_b32 v1, v3\n"
    macro = ".macro v_mov_b32 a, b\ns_nop 3\n.endm\n"
    source = f"n = 1\n{line}{line}n = 2\n{line}{macro}{line}v_mov_b32 v4, v5\n.purgem v_mov_b32\n{line}"
    assert_like_llvm(source, "gfx900")


def test_registers_are_counted_on_every_path_through_the_assembler():
    lines = "".join(f"v_mov_b32 v{each}, s{each // 2}\n" for each in (1, 9, 30, 9))
    count = ".byte .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr, 0, 0\n"
    assert_like_llvm(f"{lines}{count}r = 40\nv_mov_b32 v[r + 1], 0\n{count}", "gfx900")


def test_a_constant_that_is_set_after_its_use_has_its_value():
    """llvm-mc leaves a PC-relative relocation with no symbol here, which links to a wrong number."""
    code = wavesmith.assemble("v_mov_b32 v0, later\nlater = 500", "gfx900")
    assert code.section(".text").data == code.gpu.encode("v_mov_b32 v0, 500")


def test_a_repeated_line_follows_its_constants():
    rng = random.Random(0)
    uses = [
        "v_mov_b32 v[a], b",
        "v_add_u32 v[a+b], v[b], v0",
        "1: s_movk_i32 s0, c",
        's_nop "a"',
        "s_nop (c&3)",
    ]
    changes = ["a = (a + 1) & 7", ".set b, a", ".set c, c + 100", "b = b"]
    lines = rng.choices(uses * 3 + changes, k=400)
    assert_like_llvm("\n".join(["a = 0", "b = 1", "c = 2", *lines, ""]), "gfx90a", links=False)


def test_blocks_and_zeros_in_bss():
    source = ".data\n.dcb.b 3, 1\n.dcb 2, -2\n.dcb.l 1, 7\n.bss\n.long 0\n"
    assert_like_llvm(source, "gfx90a", links=False)


@pytest.mark.parametrize(
    ("gpu", "source"),
    [
        ("gfx900", ".set DWORD, 4\n.set WORD_1, 0\nv_mov_b32_sdwa v0, v1 dst_sel:DWORD src0_sel:WORD_1"),
        ("gfx1200", "SCOPE_SYS = 1\nn = 8\nglobal_load_b32 v0, v[0:1], off offset:n scope:SCOPE_SYS"),
        ("gfx1100", "; .amdhsa_wavefront_size32 0\nv_cmp_eq_u32 vcc_lo, v0, v1"),
    ],
)
def test_what_only_looks_like_a_symbol_or_a_directive(gpu, source):
    assert_like_llvm(source + "\n", gpu, links=False)


def test_many_labels_on_one_line():
    labels = "".join(f"l{each}: " for each in range(5000))
    assert_like_llvm(f'{labels}"b c": x = 4\n1: 2: s_branch l7\n3:  \n', "gfx90a", links=False)
