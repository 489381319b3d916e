"""A seeded slice of `differential`, which compares generated instructions with LLVM."""

import re
import subprocess

import pytest

import wavesmith
from tests.encoding.differential import Comparison
from tests.references import llvm_tool
from wavesmith.encoding import gpu_names

WHOLE = [
    "gfx704",
    "gfx803",
    "gfx900",
    "gfx950",
    "gfx1010",
    "gfx1030:+wavefrontsize64",
    "gfx1100",
    "gfx1201",
    "gfx1250:+real-true16",
]


@pytest.mark.parametrize("target", WHOLE)
def test_every_form(target):
    comparison = Comparison(*target.split(":"))
    assert comparison.run(rounds=1, sweep=False, respell=True) == []
    assert comparison.counts["generated"] > 1500


@pytest.mark.parametrize("name", gpu_names())
def test_a_sample_of_each_gpu(name):
    assert Comparison(name).run(rounds=1, share=0.04, sweep=False) == []


@pytest.mark.parametrize("name", ["gfx942", "gfx1151"])
def test_no_opcode_is_missing(name):
    comparison = Comparison(name)
    comparison.sweep(comparison.instances(rounds=1))
    assert comparison.differences == []
    assert comparison.counts["mapped both ways by LLVM"] > 2000


def test_every_processor_that_llvm_lists_is_known():
    done = subprocess.run(
        [llvm_tool("llvm-mc"), "-triple=amdgcn", "-mcpu=help"], input=b"", capture_output=True
    )
    names = set(re.findall(r"(\S+) +- Select the \S+ processor", done.stderr.decode())) - {
        "generic",
        "generic-hsa",
    }
    assert len(names) > 70
    assert {wavesmith.target(name).name for name in names} == set(gpu_names())
