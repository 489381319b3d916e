"""What a kernel says of itself."""

import pickle
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wavesmith
from tests import kernels
from tests.objects.samples import SAXPY, compiled, saxpy
from wavesmith.objects import elf, metadata
from wavesmith.objects.metadata import legacy


@pytest.mark.parametrize("gpu", ["gfx803", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201"])
def test_resources_and_occupancy_are_those_that_the_compiler_reports(gpu):
    names = ("saxpy", "many_registers", "private_sort", "tiled_product")
    text = "\n".join((kernels.building.SOURCES / f"{name}.cl").read_text() for name in names)
    source = kernels.clang(text, kernels.clang_options(gpu, output="assembly")).read_text()
    code = wavesmith.assemble(source)
    for name in names:
        report = source.partition(f".amdhsa_kernel {name}\n")[2].partition("; Kernel info:")[2]
        said = {key: int(re.search(rf"; {key}: (\d+)", report)[1]) for key in ("Occupancy", "LDSByteSize")}
        kernel = code.kernels[name]
        assert kernel.lds_size == said["LDSByteSize"]
        assert kernel.occupancy().waves == said["Occupancy"]


def test_kernels_are_found_by_any_spelling_of_their_names():
    symbol = "_ZN2ns5saxpyIfEEvPT_"
    code = saxpy(name=symbol)
    for pattern in (
        symbol,
        "void ns::saxpy<float>(float*)",
        "ns::saxpy<float>",
        "ns::saxpy",
        "saxpy",
        "*sax*",
    ):
        assert code.kernels[pattern].name == symbol
    with pytest.raises(KeyError, match="no kernel `axpy`"):
        code.kernels["axpy"]


def test_arguments_and_instructions():
    kernel = saxpy().kernels["saxpy"]
    assert [(each.name, each.offset, each.size) for each in kernel.arguments][2:] == [
        ("a", 16, 4),
        ("n", 20, 4),
    ]
    addresses, instructions = zip(*kernel.instructions(), strict=True)
    assert (addresses[0], str(instructions[-1])) == (kernel.address, "s_endpgm")
    assert b"".join(map(bytes, instructions)) == kernel.code


def test_version_3_is_read():
    data = bytearray(compiled("gfx900"))
    data[8], data[49] = 1, 1  # the ABI version, and xnack as that version's flags have it
    code = wavesmith.load(data)
    assert (code.version, str(code.target_id)) == (3, "gfx900:xnack+")
    assert wavesmith.assemble(code.source()).kernels["saxpy"].code == code.kernels["saxpy"].code


@pytest.mark.parametrize("gpu", ["gfx700", "gfx802", "gfx942", "gfx1030", "gfx1100", "gfx1250"])
@settings(max_examples=40)
@given(st.binary(min_size=48, max_size=48))
def test_any_descriptor_survives_a_round_trip(gpu, bits):
    offset = ".amdhsa_accum_offset 4\n" * (gpu == "gfx942")
    block = (
        f".amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n{offset}.end_amdhsa_kernel"
    )
    code = wavesmith.assemble(f".globl k\n.p2align 8\nk: s_endpgm\n.rodata\n.p2align 6\n{block}", gpu)
    data, start = bytearray(bytes(code)), code.section(".rodata").offset
    data[start : start + 16], data[start + 32 : start + 64] = bits[:16], bits[16:]
    again = wavesmith.assemble(wavesmith.load(data).source())
    assert bytes(again.kernels["k"].descriptor) == data[start : start + 64]


def test_the_arguments_of_version_2_are_laid_out_by_their_alignment():
    arguments = (
        "[{Size: 1, Align: 1, ValueKind: ByValue}, {Name: p, Size: 8, Align: 8, ValueKind: GlobalBuffer}]"
    )
    text = f"Kernels: [{{Name: k, Args: {arguments}, CodeProps: {{NumVGPRs: 7}}}}]"
    (kernel,) = legacy.read(text.encode(), "old.co")["amdhsa.kernels"]
    assert kernel[".vgpr_count"] == 7
    assert kernel[".args"][1] == {".name": "p", ".size": 8, ".offset": 8, ".value_kind": "global_buffer"}


def test_targets_name_gpus_and_code_objects_can_be_pickled():
    gpu = wavesmith.target("gfx1100", "+wavefrontsize64")
    code = wavesmith.assemble("v_cmp_eq_u32 vcc, 0, v0", gpu)
    assert pickle.loads(pickle.dumps(code)).listing() == code.listing()
    assert bytes(wavesmith.load(bytes(code), code.gpu)) == bytes(code)


@pytest.mark.parametrize("text", ["saxpy.kd", "float", "by_value"])
def test_deeply_nested_metadata_in_the_place_of_text_is_passed_over(text):
    packed = metadata.pack(saxpy().metadata).replace(metadata.pack(text), b"\x91" * 1010 + b"\0")
    note = ",".join(map(str, elf.pack_note(metadata.NOTE_OWNER, metadata.NOTE_TYPE, packed)))
    code = wavesmith.assemble(f"{SAXPY.partition('.amdgpu_metadata')[0]}.section .note\n.byte {note}")
    found = [(each.kind, each.type_name) for each in code.kernels["saxpy"].arguments[2:3]]
    assert found == {"saxpy.kd": [], "float": [("by_value", None)], "by_value": [("", "float")]}[text]
