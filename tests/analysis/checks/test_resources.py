"""Each case spoils a right kernel in one way."""

import pytest

import wavesmith
from tests.references import ROOT

SOURCE = (ROOT / "examples/saxpy.s").read_text()
END = "  s_endpgm\n"


def test_the_example_is_right():
    assert wavesmith.check(SOURCE) == []


@pytest.mark.parametrize(
    ("old", "new", "kind", "advice"),
    [
        (END, "v_mov_b32 v9, 0\n" + END, "vgpr-count", ".amdhsa_next_free_vgpr 10"),
        (END, "v_accvgpr_write_b32 a4, 0\n" + END, "vgpr-count", ".amdhsa_next_free_vgpr 9"),
        (END, "s_mov_b32 s40, 0\n" + END, "sgpr-count", ".amdhsa_next_free_sgpr 41"),
        (".vgpr_count: 3", ".vgpr_count: 2", "register-metadata", ".vgpr_count: 3"),
        (END, "ds_write_b32 v0, v1 offset:64\n" + END, "lds-size", ".amdhsa_group_segment_fixed_size"),
        (
            END,
            "scratch_store_dword off, v1, off\n" + END,
            "scratch-size",
            ".amdhsa_private_segment_fixed_size",
        ),
        (".group_segment_fixed_size: 0", ".group_segment_fixed_size: 64", "metadata", "equal"),
        (".wavefront_size: 64", ".wavefront_size: 32", "metadata", "agree"),
        (".offset: 8,", ".offset: 4,", "metadata", "move the second to 8"),
        (".offset: 20,", ".offset: 24,", "metadata", "28"),
        (".symbol: saxpy.kd", ".symbol: saxby.kd", "metadata", "amdhsa.kernels"),
        ("s[0:1], 0x10", "s[0:1], 0x18", "argument-range", "to 32"),
        ("v0, s2, 6", "v0, s3, 6", "unset-register", "workgroup_id_x in s2"),
        (END, "", "missing-end", "s_endpgm"),
        (END, "s_setpc_b64 s[4:5]\n", "unknown-jump", ""),
    ],
)
def test_one_fault(old, new, kind, advice):
    assert old in SOURCE
    report = wavesmith.check(SOURCE.replace(old, new))
    assert {each.kind for each in report} == {kind}
    assert advice in report[0].cure


def test_a_compiled_kernel_with_no_hidden_arguments_may_get_its_lds_at_launch():
    source = SOURCE.replace(END, "ds_write_b32 v0, v1\n" + END)
    indent = source.partition(".vgpr_count")[0].rpartition("\n")[2]
    assert not wavesmith.check(source.replace(".vgpr_count", f".vgpr_spill_count: 0\n{indent}.vgpr_count"))


def test_a_kernel_answers_for_the_registers_of_what_it_calls():
    call = "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, f@rel32@lo+4\ns_addc_u32 s5, s5, f@rel32@hi+12\n"
    function = ".text\n.type f,@function\nf:\ns_waitcnt 0\nv_mov_b32 v20, 0\ns_setpc_b64 s[6:7]\n"
    source = SOURCE.replace(END, f"{call}s_swappc_b64 s[6:7], s[4:5]\n{END}") + function
    for subject in (source, wavesmith.assemble(source)):
        (finding,) = wavesmith.check(subject)
        assert (finding.kind, finding.site.instruction) == ("vgpr-count", "v_mov_b32_e32 v20, 0")
