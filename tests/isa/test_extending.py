"""A user's `.td` file adds to the description, with no change to Python."""

import os
import pathlib
import re
import subprocess
import sys

import pytest

import wavesmith
from tests.references import ROOT
from wavesmith.isa import cache

# The example of the manual.
EXTRA = re.search(r"```tablegen\n(// extra.td.*?)```", (ROOT / "docs/description.md").read_text(), re.DOTALL)[
    1
]
TEXT = "s_shuffle_b32 s1, s2 mirror"
DATA = bytes.fromhex("02 70 81 be 01 00 00 00")


@pytest.fixture(scope="module")
def extra(tmp_path_factory):
    path = tmp_path_factory.mktemp("description") / "extra.td"
    path.write_text(EXTRA)
    return path


def run(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "wavesmith", *arguments], capture_output=True, check=True, **options
    )


def test_a_new_instruction_with_a_new_modifier(extra, tmp_path):
    assert len(EXTRA.splitlines()) < 15
    output = tmp_path / "out.o"
    run("asm", "-", "--gpu", "gfx900", "--description", extra, "-c", "-o", output, input=TEXT.encode())
    assert DATA in output.read_bytes()
    assert TEXT in run("disasm", output, "--description", extra).stdout.decode()
    assert "`mirror`" in run("isa", "s_shuffle_b32", "--description", extra).stdout.decode()

    gpu = wavesmith.target("gfx900", description=extra)
    assert gpu.encode("s_shuffle_b32 s1, s2 nomirror") == DATA[:4] + bytes(4)
    with pytest.raises(wavesmith.AssemblyError, match="is not an instruction"):
        wavesmith.target("gfx900").encode(TEXT)


def test_tables_are_cached_until_a_file_changes_or_the_cache_is_damaged(extra, monkeypatch):
    family = cache.frozen_tables(str(extra))["family VI"]
    stored = max(pathlib.Path(os.environ["WAVESMITH_CACHE"], "isa").iterdir(), key=os.path.getmtime)
    contents = stored.read_bytes()
    builds = []
    monkeypatch.setattr(cache, "_build", lambda *_: builds.append(1) or contents)
    monkeypatch.setattr(cache, "_store", lambda *_: None)
    assert cache.frozen_tables(str(extra))["family VI"] == family
    assert not builds

    extra.write_text(EXTRA + "// changed\n")
    cache.frozen_tables(str(extra))
    assert len(builds) == 1
    extra.write_text(EXTRA)

    for damaged in b"", contents[:100], contents[:9000], contents.replace(b"s_shuffle", b"s_scuffle"):
        builds.clear()
        stored.unlink()
        stored.write_bytes(damaged)
        assert cache.frozen_tables(str(extra))["family VI"] == family
        assert len(builds) == 1
    stored.unlink()


def test_an_operand_with_no_bits_is_refused_at_its_line(tmp_path):
    path = tmp_path / "lossy.td"
    path.write_text(
        EXTRA.replace("0b0000000000000000000000000000000, mirror", "0b00000000000000000000000000000000")
    )
    with pytest.raises(
        wavesmith.DescriptionError, match=r"lossy.td:\d+:\d+: error: no bits of .* hold .*mirror"
    ):
        wavesmith.target("gfx900", description=path)


def test_an_opcode_that_is_taken_is_refused_at_its_line(tmp_path):
    path = tmp_path / "clash.td"
    path.write_text("\ndefm V_CLASH_F32 : VOP3<F32_F32_F32, Op<gfx11=0x103, gfx12=None>>;\n")
    expected = r"clash.td:2:\d+: error: v_clash_f32 has v_add_f32's VOP3 opcode 0x103 on gfx11"
    with pytest.raises(wavesmith.DescriptionError, match=expected):
        wavesmith.target("gfx1100", description=path)


def test_an_opcode_that_is_too_wide_is_refused_at_its_line(tmp_path):
    path = tmp_path / "wide.td"
    path.write_text("\ndefm V_WIDE_F32 : VOP3<F32_F32_F32, Op<gfx11=0x7f0>>;\n")
    with pytest.raises(wavesmith.TableGenError, match="2032 does not fit 10 bits") as caught:
        wavesmith.target("gfx1100", description=path)
    assert (caught.value.location.file, caught.value.location.line) == (str(path), 2)
    assert "<description>" not in str(caught.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(wavesmith.DescriptionError, match="no description file"):
        wavesmith.target("gfx900", description=tmp_path / "absent.td")
