"""The kernel suite as clang compiles it, against the host and NumPy."""

import pytest

import wavesmith
from tests import kernels

BUILDS = [
    ("gfx803", "O2", False),
    ("gfx900", "O0", False),
    ("gfx942", "O2", False),
    ("gfx1030", "O2", True),
    ("gfx1100", "O2", False),
    ("gfx1201", "O2", False),
]


@pytest.mark.parametrize(("gpu", "level", "wave64"), BUILDS)
def test_suite_matches_the_host(gpu, level, wave64):
    cases = kernels.cases(gpu, wave64)
    code = wavesmith.load(kernels.build(gpu, *cases, level=level, wave64=wave64))
    for case in cases:
        arguments = case.arguments()
        code.kernels[case.name].run(*arguments, groups=case.groups, threads=case.threads)
        case.verify(arguments)
