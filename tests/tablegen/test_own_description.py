"""Our description is valid for llvm-tblgen-22, and means the same to it."""

import filecmp
import subprocess
from pathlib import Path

import wavesmith
from tests.references import llvm_tool
from tests.tablegen.json_against_text import compare_json_with_text
from wavesmith.cli import main

ROOT = Path(wavesmith.__file__).with_name("description") / "AMDGPU.td"


def test_llvm_gives_the_same_records(tmp_path):
    """LLVM's own JSON would take 6 GB of memory."""
    ours, theirs, options = tmp_path / "ours", tmp_path / "theirs", [str(ROOT), f"-I{ROOT.parent}"]
    subprocess.run([llvm_tool("llvm-tblgen"), *options, "-o", theirs], check=True, capture_output=True)
    assert main(["tblgen", *options, "-o", str(ours)]) == 0
    assert filecmp.cmp(ours, theirs, shallow=False)
    assert main(["tblgen", *options, "--dump-json", "-o", str(ours)]) == 0
    assert "records equal" in compare_json_with_text(ours, theirs)
    ours.unlink()
    theirs.unlink()
