import json

import pytest

import wavesmith
from tests.references import ROOT
from wavesmith import catalog
from wavesmith.cli import main


def test_an_instruction_has_its_opcodes_gpus_and_line():
    (info,) = catalog.find("V_ADD_F32_e64")
    opcodes = {(each.format, each.opcode): each.gpus_in_words for each in info.encodings}
    assert opcodes["VOP2", 1] == opcodes["VOP3", 0x101] == "gfx8 and gfx9"
    assert {"gfx600", "gfx1250"} <= set(info.gpus)
    file, line = info.places[0].split(":")
    assert "V_ADD_F32 " in (ROOT / "src/wavesmith" / file).read_text().splitlines()[int(line) - 1]


def test_a_glob_matches_the_names_that_a_gpu_prints():
    names = [info.name for info in catalog.find("ds_*_b96", wavesmith.target("gfx1100"))]
    assert names == ["ds_load_b96", "ds_store_b96"]


def test_a_miss_says_where_the_instruction_is():
    with pytest.raises(wavesmith.TargetError, match="it exists on gfx11 and gfx12"):
        catalog.find("s_delay_alu", wavesmith.target("gfx900"))


@pytest.mark.parametrize("name", ["gfx700", "gfx950", "gfx1100", "gfx1250"])
def test_every_form_can_be_shown_and_its_fields_cover_its_bits(name):
    gpu = wavesmith.target(name)
    for mnemonic in gpu.tables.names():
        for form in catalog.forms(mnemonic, gpu):
            assert [bit for field in form.fields for bit in range(field.low, field.high + 1)] == [
                *range(8 * form.size)
            ]
            assert all(operand.takes for operand in form.operands + form.modifiers)


def test_explained_fields_make_up_the_bytes():
    gpu = wavesmith.target("gfx1100")
    data = gpu.encode("v_fma_f32 v0, -v1, 0x1234, s2") + gpu.encode("s_endpgm")
    first, second = catalog.explain(data, gpu)
    assert sum(field.value << field.low for field in first.fields).to_bytes(12, "little") == data[:12]
    assert {field.name: field.meaning for field in first.fields}["src0"] == "-v1"
    assert (second.offset, second.text) == (12, "s_endpgm")


def test_comparing_two_gpus():
    found = catalog.compare(wavesmith.target("gfx90a"), wavesmith.target("gfx942"))
    assert "v_mac_f32" in found.only_first
    assert "v_mov_b64" in found.only_second
    assert found.renamed["v_mfma_f32_32x32x8bf16_1k"] == "v_mfma_f32_32x32x8_bf16"
    assert {"-glc", "+sc0"} <= set(found.changed["global_store_dword"])


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("ds_read_b32 --gpu gfx900", "`offset:` 0 to 65535"),
        ("v_add_f32 --gpu gfx900", "|0000001|  vdst  |  src1  |   src0  |"),
        ("v_dual_mov_b32", "VOPDX 0x8"),
        ("v_smfmac_i32_*", "v_smfmac_i32_16x16x128_i8  VOP3P-MAI  gfx950"),
        ("v_add_f32_sdwa", "v_add_f32_sdwa vdst"),
        ("v_add_f32 --features +wavefrontsize64", "Forms on gfx1201"),
        ("v_add_f32 v0, v1, v2", "Forms on gfx1251"),
        ("s_nop s_endpgm", "s_endpgm  SOPP"),
        ("--compare gfx1030 gfx1100 ds_*", "ds_load_b32"),
        ("--explain --gpu gfx900 7E020302", "v_mov_b32_e32 v1, v2"),
        ("--explain --gpu gfx900 [0x02,0x03,0x02,0x7e]", "v_mov_b32_e32 v1, v2"),
        ("--explain --gpu gfx900 s_nop 3", "03 00 80 bf"),
    ],
)
def test_the_command(arguments, expected, capsys):
    assert main(["isa", *arguments.split()]) == 0
    assert expected in capsys.readouterr().out
    assert main(["isa", "--json", *arguments.split()]) == 0
    assert json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("mfma", "the glob `*mfma*` matches"),
        ("v_add_f32_sdwa --gpu gfx1100", "gfx1100 has no `v_add_f32_sdwa`, only v_add_f32_e32"),
        ("s_endpgm_e64", "no GPU has `s_endpgm_e64`"),
        ("--compare gfx90a gfx942 nothing", "neither gfx90a nor gfx942"),
    ],
)
def test_a_miss_is_an_error_that_helps(arguments, expected, capsys):
    assert main(["isa", *arguments.split()]) == 1
    assert expected in capsys.readouterr().err
