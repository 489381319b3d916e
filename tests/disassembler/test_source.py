"""Source assembles back to the same object, and stays right when an edit moves code."""

import random
import re
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wavesmith
from tests import kernels
from tests.assembler import oracle
from tests.disassembler.oracle import round_trip_differences
from tests.objects.samples import compiled
from tests.references import rocrand
from wavesmith.disassembler.source import image_around

SOURCES = Path(oracle.__file__).with_name("sources")
# Each jumps to `target`. The offsets are resolved by the time that the disassembler sees them.
JUMPS = {
    "halves": "s_add_u32 s0, s0, (target-pc)&0xffffffff\ns_addc_u32 s1, s1, (target-pc)>>32",
    "offset": "s_add_i32 s2, target-pc-4, 4\ns_add_u32 s0, s0, s2\ns_addc_u32 s1, s1, 0",
    "magnitude": "s_add_i32 s2, target-pc-4, 4\ns_abs_i32 s2, s2\ns_sub_u32 s0, s0, s2\ns_subb_u32 s1, s1, 0",
}


def again(code):
    return wavesmith.assemble(code.source(), relocatable=code.is_relocatable)


def text_of(code):
    return bytes(code.section(".text").data)


def padded(source, seed=0):
    """With no-ops after some instructions, including those in the middle of an address's sum."""
    rng = random.Random(seed)
    return re.sub(
        r"(?m)^.*\t[sv]_.*\n", lambda found: found[0] + "s_nop 0\n" * rng.choice([0, 0, 1, 3]), source
    )


@pytest.mark.parametrize("gpu", ["gfx803", "gfx90a:xnack+", "gfx1030"])
def test_a_shipped_library(gpu):
    code = wavesmith.load(rocrand(), gpu)
    assert not round_trip_differences(bytes(again(code)), bytes(code))


@pytest.mark.parametrize("gpu", ["gfx700", "gfx942", "gfx1010", "gfx1100", "gfx1201", "gfx1250"])
@pytest.mark.parametrize("relocatable", [False, True])
def test_compiled_code_comes_back_and_llvm_takes_the_source_too(gpu, relocatable):
    data = compiled(gpu, relocatable=relocatable)
    code = wavesmith.load(data)
    assert not round_trip_differences(bytes(again(code)), data)
    assert not re.search(r"\.long .*;|s_c?branch\w* \d", code.source())
    theirs = oracle.llvm_mc(code.source(), gpu)
    assert not round_trip_differences(theirs if relocatable else oracle.lld(theirs), data)


@pytest.mark.parametrize(
    ("name", "gpu", "relocatable"),
    [
        *(
            (name, "gfx90a", kind)
            for name in ("macros", "expressions", "data", "linking")
            for kind in (False, True)
        ),
        ("relocations", "gfx1100", True),
    ],
)
def test_every_kind_of_section_symbol_and_relocation(name, gpu, relocatable):
    code = wavesmith.assemble(SOURCES / f"{name}.s", gpu, relocatable=relocatable)
    assert not round_trip_differences(bytes(again(code)), bytes(code))


@pytest.mark.parametrize(
    ("gpu", "data", "comment"),
    [
        ("gfx1250", "fe 3c 06 7e 44 33 22 11 88 77 66 55", "v_"),
        ("gfx1010", "04 00 dc d5 ff 00 00 00 34 12 aa bb", "v_"),
        ("gfx950", "10 00 c1 d3 02 00 15 00", "v_mfma"),
        ("gfx1250", "ff 05 0a bf", "cut short"),
    ],
)
def test_text_that_would_lose_bits(gpu, data, comment):
    source = source_of_bytes(bytes.fromhex(data), gpu)
    assert text_of(wavesmith.assemble(source)) == bytes.fromhex(data)
    assert comment in source


def source_of_bytes(data, gpu):
    image = image_around(data, "bytes", wavesmith.target(gpu), "", None)
    with warnings.catch_warnings(action="ignore"):
        return wavesmith.load(bytes(image)).source()


@pytest.mark.parametrize("gpu", ["gfx600", "gfx950", "gfx1010", "gfx1100", "gfx1250"])
@settings(max_examples=30)
@given(st.integers(0, 1 << 32))
def test_any_bytes_come_back(gpu, seed):
    rng = random.Random(seed)
    branch = wavesmith.target(gpu).encode("s_branch 0")[2:]
    data = b"".join(
        rng.choice([rng.randbytes(12), bytes([rng.choice([1, 2, 63]), 0]) + branch]) for _ in range(50)
    )
    data += rng.randbytes(seed % 4)
    assert text_of(wavesmith.assemble(source_of_bytes(data, gpu))) == data


def test_the_rest_of_an_unknown_instruction_is_not_taken_for_a_branch():
    source = source_of_bytes(bytes.fromhex("0000ffd3 000082bf 000081bf"), "gfx900")
    assert ".long 0xd3ff0000, 0xbf820000" in source


@pytest.mark.parametrize("jump", JUMPS)
def test_computed_jumps_follow_an_edit(jump):
    source = f"target: s_nop 1\ns_nop 2\ns_getpc_b64 s[0:1]\npc:\n{JUMPS[jump]}\ns_setpc_b64 s[0:1]\n"
    nameless = re.sub(r"\b(target|pc)\b", r".L\1", source)
    edits = [("s_nop 2\n", "s_nop 2\ns_nop 3\n"), ("\ns_add_", "\ns_nop 4\ns_add_")]
    listed = wavesmith.assemble(nameless, "gfx90a").source().replace("\t", "")
    for edit in edits:
        nameless, listed = nameless.replace(*edit), listed.replace(*edit)
    assert text_of(wavesmith.assemble(listed)) == text_of(wavesmith.assemble(nameless, "gfx90a"))


def test_an_offset_that_cannot_be_a_label_is_pointed_out():
    code = wavesmith.assemble("s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, 12\ns_addc_u32 s1, s1, 0", "gfx900")
    with pytest.warns(UserWarning, match="wrong if code moves"):
        assert "; warning:" in code.source()


@pytest.mark.parametrize("gpu", ["gfx900", "gfx1201"])
@pytest.mark.parametrize("name", ["calls", "lookup_table", "switch_cases", "reduce_sum"])
@pytest.mark.parametrize("is_alone", [False, True])
def test_an_edited_kernel_computes_what_the_host_does(gpu, name, is_alone):
    code = wavesmith.load(compiled(gpu))
    edited = wavesmith.assemble(padded(code.source(name if is_alone else None)))
    kernel = edited.kernels[name]
    assert kernel.size > code.kernels[name].size
    assert kernel.address % 256 == 0
    assert len(edited.kernels) == len(edited.metadata["amdhsa.kernels"]) == (1 if is_alone else 5)
    (case,) = [each for each in kernels.cases(gpu) if each.name == name]
    arguments = case.arguments()
    kernel.run(*arguments, groups=case.groups, threads=case.threads)
    case.verify(arguments)


def test_kernels_of_both_wave_sizes_in_one_object():
    def kernel(name, lanes, mask):
        fields = (
            f".amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.amdhsa_wavefront_size32 {int(lanes == 32)}"
        )
        start = f".text\n.wavesmith_wave_size {lanes}\n.p2align 8\n.globl {name}\n"
        block = f".rodata\n.amdhsa_kernel {name}\n{fields}\n.end_amdhsa_kernel\n"
        return f"{start}{name}: v_cmp_eq_u32 {mask}, 0, v0\n{block}"

    code = wavesmith.assemble(kernel("narrow", 32, "vcc_lo") + kernel("wide", 64, "vcc"), "gfx1100")
    assert re.findall(r"v_cmp\w+ (\w+)", code.source()) == ["vcc_lo", "vcc"]
    assert not round_trip_differences(bytes(again(code)), bytes(code))


def test_awkward_names():
    source = (
        '.globl "a b"\n"a b": s_branch .Lv0\n.Lv0: v0: s_branch .Lv0\n.data\n.quad "v0", "a b"\noff = 3\n'
    )
    code = wavesmith.assemble(f"global_load_dword v1, v[2:3], off\n{source}", "gfx900")
    assert not round_trip_differences(bytes(again(code)), bytes(code))
