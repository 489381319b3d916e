"""Kernels of the kind that machine-learning libraries ship. llc's code gives their answers."""

import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import wavesmith
from tests import kernels
from tests.references import llvm_tool

HERE = Path(__file__).parent
_GPUS = {"mfma": "gfx9(08|0a|42|50)", "wmma": "gfx1[12].*", "bpermute": "gfx([89]|1.).*"}
LENGTH = 64


def _source(name):
    return (HERE / f"{name}.cl").read_text()


def names(gpu):
    """Those that the GPU has the instructions for."""

    def runs(name):
        needs = re.sub("wave_sum|FROM_LANE", "bpermute", _source(name))
        return all(re.fullmatch(gpus, gpu) for word, gpus in _GPUS.items() if word in needs)

    return sorted(filter(runs, (path.stem for path in HERE.glob("*.cl"))))


def build(name, gpu, level="O2"):
    source = _source(name).replace('#include "workloads.h"', (HERE / "workloads.h").read_text())
    return kernels.clang(source, kernels.clang_options(gpu, level, "ir"))


def by_llvm(source, gpu):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [llvm_tool("llc"), f"-mcpu={gpu}", "-filetype=obj", source, "-o", f"{folder}/o"],
            check=True,
            capture_output=True,
        )
        subprocess.run([llvm_tool("ld.lld"), "-shared", f"{folder}/o", "-o", f"{folder}/co"], check=True)
        return wavesmith.load(Path(folder, "co").read_bytes())


def run(kernel):
    """What it writes, and how many instructions that took."""
    a, b = np.random.default_rng(0).integers(-3, 4, (2, 1 << 15)).astype(np.float16)
    out, lanes = np.zeros(1 << 16, np.float32), kernel.metadata[".reqd_workgroup_size"][0]
    groups = 1 if kernel.name.startswith(("gemm", "attention")) else 2
    return out, kernel.run(out, a, b, np.uint32(LENGTH), groups=groups, threads=lanes).instructions
