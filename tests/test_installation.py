"""The installed product works outside the checkout, with no LLVM on the path and no cache to write to."""

import os
import subprocess
import sys
import venv

import pytest

from tests.references import ROOT, missing


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "-q", "-o", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}" if (ROOT / ".git").exists() else missing("this is not a git checkout")


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_asm_and_disasm_run_from_the_tables_that_are_installed(source, tmp_path):
    environment = tmp_path / "environment"
    venv.create(environment)
    python = environment / "bin/python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", source(tmp_path)], check=True
    )
    (tmp_path / "not a folder").touch()
    (tmp_path / "in.s").write_text("again: s_sub_u32 s0, s0, 1\ns_cbranch_scc0 again\ns_endpgm\n")
    variables = {
        "PATH": os.devnull,
        "WAVESMITH_CACHE": str(tmp_path / "not a folder/cache"),
        "PYTHONPROFILEIMPORTTIME": "1",
    }
    for arguments in "asm in.s --gpu gfx1030 -c -o out.o", "disasm out.o":
        command = [environment / "bin/wavesmith", *arguments.split()]
        done = subprocess.run(
            command, cwd=tmp_path, env=variables, capture_output=True, text=True, check=True
        )
        assert "wavesmith.tablegen" not in done.stderr
    assert "s_cbranch_scc0 again" in done.stdout
