"""The kernel suite on every GPU: the host's answers, the checker's approval, and llvm-mc's bytes."""

import subprocess

import pytest

import wavesmith
from tests import kernels
from tests.references import llvm_tool
from wavesmith.compiler import Compilation, Options

BUILDS = [*((gpu, False) for gpu in kernels.GPUS), ("gfx1100", True)]


def assembled_by_llvm(source, gpu, features, folder):
    command = [llvm_tool("llvm-mc"), "-triple=amdgcn-amd-amdhsa", f"-mcpu={gpu}", f"-mattr={features}"]
    subprocess.run([*command, "-filetype=obj", "-o", folder / "llvm.o"], input=source.encode(), check=True)
    return wavesmith.load(folder / "llvm.o")


@pytest.mark.parametrize(("gpu", "wave64"), BUILDS)
def test_suite(gpu, wave64, tmp_path):
    cases = kernels.cases(gpu, wave64)
    source = kernels.build(gpu, *cases, output="ir", wave64=wave64).read_text()
    done = Compilation(source, options=Options(verify_each=True))
    code = wavesmith.load(done.code_object())
    for case in cases:
        case.check(code)
    assert not wavesmith.check(code, strict=True)

    ours = wavesmith.assemble(done.assembly(), features=done.features, relocatable=True)
    assert ours.source() == assembled_by_llvm(done.assembly(), gpu, done.features, tmp_path).source()
    assert bytes(wavesmith.assemble(done.assembly(), features=done.features)) == bytes(code)


def test_unoptimized_ir():
    cases = kernels.cases("gfx900")[::4]
    code = wavesmith.compile(kernels.build("gfx900", *cases, level="O0", output="ir"), verify_each=True)
    for case in cases:
        case.check(code)
