"""Our description is valid for llvm-tblgen-22, and means the same to it."""

import filecmp
import os
import subprocess
from pathlib import Path

import pytest

import wavesmith
from tests.references import llvm_tool
from wavesmith.cli import main

ROOT = Path(wavesmith.__file__).with_name("description") / "AMDGPU.td"
# LLVM builds the whole JSON document in memory, at about 50 bytes for each byte that it writes.
MEMORY_PER_JSON_BYTE = 60


@pytest.mark.parametrize("back_end", ["--print-records", "--dump-json"])
def test_llvm_prints_the_same_bytes(back_end, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    options = [str(ROOT), f"-I{ROOT.parent}", back_end]
    assert main(["tblgen", *options, "-o", str(ours)]) == 0
    needed = ours.stat().st_size * MEMORY_PER_JSON_BYTE
    if back_end == "--dump-json" and needed > os.sysconf("SC_AVPHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
        pytest.skip(f"LLVM would need {needed >> 20:,} MB of free memory")
    subprocess.run([llvm_tool("llvm-tblgen"), *options, "-o", theirs], check=True, capture_output=True)
    assert filecmp.cmp(ours, theirs, shallow=False)
    ours.unlink()
    theirs.unlink()
