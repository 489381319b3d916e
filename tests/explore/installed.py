"""LLVM's installed `.td` files."""

import subprocess
from pathlib import Path

from tests.references import llvm_tool, missing

TARGET = Path(__file__).with_name("target.td")


def include_dir():
    folder = Path(subprocess.check_output([llvm_tool("llvm-config"), "--includedir"], text=True).strip())
    return folder if (folder / "llvm/Target/Target.td").exists() else missing("llvm-22-dev is not installed")
