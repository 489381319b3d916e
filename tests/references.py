"""The independent answers that tests compare with: LLVM's tools and the shared conformance cases."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def missing(reason):
    """Skip a test that lacks its reference; in CI, where all are installed, fail it."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def llvm_tool(name):
    """The path of an LLVM 22 tool, such as `llvm-mc`."""
    return shutil.which(f"{name}-22") or missing(f"{name}-22 is not installed")


def shared(relative):
    path = ROOT.parent / "shared" / relative
    return path if path.exists() else missing(f"../shared/{relative} is absent")


def rocrand():
    """The path of a shipped ROCm library."""
    found = sorted(Path(os.environ.get("WAVESMITH_ROCM", "/opt/rocm")).rglob("librocrand.so.*"))
    return found[-1] if found else missing("set WAVESMITH_ROCM to rocRAND's folder")
