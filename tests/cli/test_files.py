"""`asm`, `disasm`, `info` and `bundle`, as a shell sees them."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

import wavesmith
from tests.objects.samples import SAXPY, bundled, saxpy
from tests.references import rocrand
from wavesmith.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("saxpy.s").write_text(SAXPY)
    saxpy().save("saxpy.co")
    Path("saxpy.gz").write_bytes(gzip.compress(bytes(saxpy())))


@pytest.fixture
def run(capfd):
    def run(command, status=0):
        try:
            found = main(command.split())
        except SystemExit as usage:
            found = usage.code
        printed = capfd.readouterr()
        assert found == status, printed.err
        return printed.err if status else printed.out

    return run


def process(command, **options):
    return subprocess.run(
        [sys.executable, "-m", "wavesmith", *command.split()], capture_output=True, **options
    )


def test_there_and_back_through_pipes():
    source = process("disasm - --source", input=Path("saxpy.co").read_bytes()).stdout
    code = wavesmith.load(process("asm - -o -", input=source).stdout)
    assert code.kernels["saxpy"].code == saxpy().kernels["saxpy"].code


def test_llvm_mc_options(run):
    Path("in.s").write_text("v_cmp_eq_u32 vcc, N, v0\n")
    shown = run(
        "asm in.s -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize64 --defsym N=3 -show-encoding"
    )
    assert " ".join(shown.split()) == "v_cmp_eq_u32_e32 vcc, 3, v0 ; encoding: [0x83,0x00,0x94,0x7c]"


def test_a_failed_run_leaves_the_old_output(run):
    Path("out").write_text("old")
    Path("bad.s").write_text("s_nop 0\nv_mov_b32 v0\n")
    Path("cut.co").write_bytes(Path("saxpy.co").read_bytes()[:1000])
    assert run("asm bad.s --gpu gfx900 -o out", 1).startswith("bad.s:2:")
    assert "cut short" in run("disasm cut.co -o out", 1)
    assert Path("out").read_text() == "old"


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("asm saxpy.s", 2, "-o"),
        ("asm saxpy.co -o out", 1, "disasm --source"),
        ("disasm saxpy.s", 1, "--gpu"),
        ("disasm saxpy.s --gpu gfx942", 1, "is text"),
        ("disasm saxpy.gz --gpu gfx942", 1, "gzip"),
        ("disasm saxpy.co --gpu gfx900", 1, "only for gfx942"),
        ("disasm saxpy.co --raw", 2, "--gpu"),
        ("info absent.co", 1, "No such file"),
        ("bundle replace saxpy.co saxpy.co -o out", 1, "not a bundle"),
        ("bundle", 2, "ACTION"),
    ],
)
def test_mistakes(command, status, cause, run):
    assert cause in run(command, status)


def test_bare_instructions(run):
    Path("code.bin").write_bytes(bytes.fromhex("000081bf"))
    Path("code.txt").write_text("# the end\n[0x00,0x0,0x81, 0xbf]\n")
    Path("bytes.txt").write_text("00 00 81 bf\r\n", "utf-8-sig")
    Path("dwords.txt").write_text("BF810000", "utf-16")
    for name in ("code.bin", "code.txt", "bytes.txt", "dwords.txt"):
        assert run(f"disasm {name} --gpu gfx900").split()[2:] == [
            "s_endpgm",
            "//",
            "000000000000:",
            "BF810000",
        ]


def test_every_core_gives_the_listing_that_one_does():
    alone = process(f"disasm {rocrand()} --gpu gfx90a --jobs 1", check=True)
    shared = process(
        f"disasm {rocrand()} --gpu gfx90a --progress -o out", check=True, env={"TTY_COMPATIBLE": "1"}
    )
    assert Path("out").read_bytes() == alone.stdout
    assert alone.stdout.count(b"file format") == 2
    assert b"100%" in shared.stderr


def test_a_reader_that_stops_early_is_no_error():
    command = f"{sys.executable} -m wavesmith disasm {rocrand()} | head -n 2"
    assert subprocess.run(command, shell=True, capture_output=True).stderr == b""


def test_info(run):
    assert " ".join(run("info saxpy.co").splitlines()[2].split()) == "72 64 3 0 16 0 0 0 8/8 saxpy"
    (report,) = json.loads(run("info saxpy.co --json --dynamic-lds 16384"))
    (kernel,) = report["kernels"]
    assert kernel["occupancy"] == {"waves": 1, "most": 8, "limited_by": ["LDS"]}
    assert kernel["arguments"][2] == {
        "name": "a",
        "type": "float",
        "kind": "by_value",
        "offset": 16,
        "size": 4,
    }
    assert "rocrand_host::detail::init_engines_kernel(" in run(
        f"info {rocrand()} --kernel init_engines_kernel"
    )


def test_info_on_every_core_is_that_on_one(run, tmp_path):
    Path("many.hipfb").write_bytes(bundled(tmp_path, [saxpy("gfx90a"), saxpy()]) * 20)
    assert run("info many.hipfb") == run("info many.hipfb --jobs 1")
    assert [each["index"] for each in json.loads(run("info many.hipfb --json"))] == list(range(40))


def test_bundle(run, tmp_path):
    Path("two.hipfb").write_bytes(bundled(tmp_path, [saxpy("gfx90a"), saxpy()], "--compress"))
    assert [each["target"] for each in json.loads(run("bundle list two.hipfb --json"))] == [
        "gfx90a",
        "gfx942",
    ]
    saxpy(padding=64).save("new.co")
    run("bundle replace two.hipfb new.co -o two.hipfb")
    assert run("bundle extract two.hipfb -o parts").split() == [
        "parts/two-0-gfx90a.co",
        "parts/two-1-gfx942.co",
    ]
    assert Path("parts/two-1-gfx942.co").read_bytes() == Path("new.co").read_bytes()


def test_names_from_inside_a_file_stay_inside_the_folder_and_off_the_terminal(run, tmp_path):
    data = bundled(tmp_path, [saxpy("gfx90a:xnack+")])
    Path("odd.hipfb").write_bytes(data.replace(b"gfx90a:xnack+", b"gfx/../../\x1b[m", 1))
    (written,) = run("bundle extract odd.hipfb -o parts").split()
    assert Path(written).resolve().parent == tmp_path / "parts"
    assert "\x1b" not in run("bundle list odd.hipfb")
