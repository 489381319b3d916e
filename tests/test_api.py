"""The functions of `wavesmith` take one another's results."""

import pickle

import pytest

import wavesmith
from tests.objects.samples import SAXPY, bundled
from tests.references import ROOT


def test_a_target_stands_for_its_name_and_features():
    gpu = wavesmith.target("gfx1100", "+wavefrontsize64")
    assert wavesmith.target(gpu) is gpu
    assert wavesmith.target(gpu, "+real-true16").wave_size == 64
    code = wavesmith.compile(ROOT / "examples/average.ll", gpu)
    assert code.kernels["average"].descriptor.wave_size == 64
    assert not wavesmith.check(code, gpu)


def test_kernels_are_chosen_by_name_or_as_themselves():
    code = wavesmith.assemble(SAXPY)
    kernel = code.kernels["saxpy"]
    assert code.listing(kernel) == code.listing(["sax*"]) == code.listing("saxpy")
    assert code.source([kernel]) == code.source("saxpy")
    assert pickle.loads(pickle.dumps(kernel)).code == kernel.code


def test_replace_takes_bytes_and_a_target(tmp_path):
    old, new = wavesmith.assemble(SAXPY), wavesmith.assemble(SAXPY.replace("s_endpgm", "s_nop 0\ns_endpgm"))
    wavesmith.replace(bundled(tmp_path, [old]), bytes(new), tmp_path / "out", gpu=old.gpu)
    assert bytes(wavesmith.load(tmp_path / "out")) == bytes(new)


def test_a_path_in_a_str_is_not_taken_for_source():
    with pytest.raises(wavesmith.WavesmithError, match=r"pass a `pathlib\.Path`"):
        wavesmith.assemble(str(ROOT / "examples/saxpy.s"))
