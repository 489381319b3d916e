import json
import os
import random
from pathlib import Path

import pytest

import wavesmith
from tests.references import ROOT, missing
from wavesmith.cli import main

RIGHT = (ROOT / "examples/saxpy.s").read_text()
WRONG = RIGHT.replace("  s_waitcnt vmcnt(0)\n", "")


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *options):
        Path("input").write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return main(["check", "input", *options]), *capsys.readouterr()

    return run


def test_right_code_passes(check):
    assert check(RIGHT) == (0, "", "no findings in 12 instructions of 1 function\n")


@pytest.mark.parametrize("text", [WRONG, "\ufeff" + WRONG.replace("\n", "\r\n"), WRONG.rstrip()])
def test_a_finding_has_its_line_cause_and_cure(check, text):
    status, out, _ = check(text, "--gpu", "gfx942")
    assert status == 1
    assert out.startswith("input:17:3: error: v2 is read while `global_load_dword` may still be loading it")
    assert "input:16:3: note: the cause is here" in out
    assert out.endswith("cure: insert `s_waitcnt vmcnt(0)` before it\n")


def test_findings_before_a_bad_input_are_kept(check):
    status, out, err = check(WRONG, "absent.s")
    assert (status, out[:18], err[:16]) == (1, "input:17:3: error:", "absent.s: error:")


def test_a_code_object_has_addresses(check):
    code = wavesmith.assemble(WRONG)
    address = next(at for at, each in code.kernels["saxpy"].instructions() if "fmac" in each.mnemonic)
    status, out, _ = check(code, "--json")
    (finding,) = json.loads(out)["findings"]
    assert (status, finding["address"], finding["line"]) == (1, address, None)
    assert (finding["cause"]["address"], finding["insert"]) == (address - 8, ["s_waitcnt vmcnt(0)"])


def test_a_finding_in_a_macro_names_its_use(check):
    source = ".macro use\nv_mov_b32 v2, v1\n.endm\nds_read_b32 v1, v0\nuse\n"
    out = check(source, "--gpu", "gfx900")[1]
    assert "input:2:" in out
    assert "input:5:" in out


def test_kinds_can_be_ignored(check):
    assert check(WRONG, "--ignore", "valu-dpp,missing-wait")[0] == 0
    assert check(WRONG, "--ignore", "warning")[0] == 1
    assert "did you mean `missing-wait`" in check(WRONG, "--ignore", "missing-waits")[2]


def test_a_kernel_can_be_chosen(check):
    assert check(WRONG, "--kernel", "sax*")[0] == 1
    assert "matches `other`" in check(WRONG, "--kernel", "other")[2]


@pytest.mark.parametrize("prepare", [str, wavesmith.assemble])
def test_another_gpu_lists_what_does_not_port(check, prepare):
    assert check(prepare(RIGHT), "--gpu", "gfx950")[0] == 0
    status, out, _ = check(prepare(RIGHT), "--gpu", "gfx803", "--json")
    mnemonics = {each["instruction"].split()[0] for each in json.loads(out)["findings"]}
    assert status == 1
    assert mnemonics == {"v_lshl_add_u32", "global_load_dword", "global_store_dword", "v_fmac_f32_e32"}


def test_porting_gives_the_new_name_and_then_the_new_hazards(check):
    out = check("v_add_u32 v0, v1, v2\n" * 3, "--gpu", "gfx900", "--port-to", "gfx1100", "--summary")[1]
    assert "write `v_add_nc_u32_e32 v0, v1, v2`\nnote: and 2 more" in out
    out = check("v_exp_f32 v1, v0\nv_mov_b32 v2, v1\n", "--gpu", "gfx90a", "--port-to", "gfx942")[1]
    assert "on gfx942" in out
    assert "[trans-valu]" in out


def test_porting_knows_where_the_ids_are(check):
    source = RIGHT.replace(".end_amdhsa_kernel", ".amdhsa_system_vgpr_workitem_id 1\n.end_amdhsa_kernel")
    assert "read x, y and z from v0, v1 and v2" in check(source, "--gpu", "gfx908")[1]
    assert "ttmp9" in check(source, "--gpu", "gfx1201")[1]


def test_bad_input_is_an_error(check):
    assert "--gpu" in check("s_endpgm\n")[2]
    assert "input:1:" in check("v_nonsense v0\n", "--gpu", "gfx900")[2]
    assert "no instructions" in check("", "--gpu", "gfx900")[2]
    assert "gfx9999" in check(RIGHT, "--gpu", "gfx9999")[2]


def test_damaged_objects_never_crash():
    whole, chance = bytes(wavesmith.assemble(RIGHT)), random.Random(0)
    outcomes = set()
    for _ in range(600):
        data = bytearray(whole)
        for _ in range(8):
            data[chance.randrange(4, len(data))] = chance.randrange(256)
        try:
            outcomes.add(bool(str(wavesmith.check(data))))
        except wavesmith.WavesmithError:
            outcomes.add(None)
    assert outcomes == {True, False, None}


def test_the_api_takes_kernels_paths_and_text(tmp_path):
    path = tmp_path / "wrong.s"
    path.write_text(WRONG)
    code = wavesmith.assemble(WRONG)
    for subject in (WRONG, path, str(path), code, code.kernels["saxpy"]):
        assert [(each.kind, each.kernel, each.line) for each in wavesmith.check(subject)] == [
            ("missing-wait", "saxpy", 17)
        ]


def test_every_core_gives_the_findings_of_one(check):
    function = (
        ".type f{0},@function\nf{0}:\nds_read_b32 v1, v0\n.rept 1000\nv_mov_b32 v2, v1\n.endr\ns_endpgm\n"
    )
    source = "".join(map(function.format, range(20)))
    alone = check(source, "--gpu", "gfx900", "--jobs", "1")
    assert alone[2] == "20 findings in 20,040 instructions of 20 functions: 20 missing-wait\n"
    assert check(source, "--gpu", "gfx900") == alone


def test_the_api_takes_targets():
    ours, other = wavesmith.target("gfx942"), wavesmith.target("gfx803")
    assert [each.kind for each in wavesmith.check(WRONG, ours)] == ["missing-wait"]
    assert {each.kind for each in wavesmith.check(RIGHT, port_to=other)} == {"not-portable"}


def test_a_shipped_library_is_clean():
    found = sorted(Path(os.environ.get("WAVESMITH_ROCM", "/opt/rocm")).rglob("librocrand.so.*"))
    report = wavesmith.check(found[-1] if found else missing("set WAVESMITH_ROCM to rocRAND's folder"))
    assert report.instructions > 100_000
    assert not report, str(report)
