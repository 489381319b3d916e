"""The kernel suite as clang compiles it, and a shipped kernel, against the host and NumPy."""

import numpy as np
import pytest

import wavesmith
from tests import kernels
from tests.references import rocrand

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


@pytest.mark.parametrize("gpu", ["gfx803", "gfx90a:xnack-", "gfx1030"])
def test_rocrand_s_philox_gives_the_published_numbers(gpu):
    name = "*generate_kernel<unsigned int, uniform_distribution<unsigned int>*philox4x32_10*"
    kernel = wavesmith.load(rocrand(), gpu, kernel=name).kernels[name]
    engine, distribution = (bytes(kernel.arguments[position].size) for position in (0, 3))
    numbers = np.zeros(4096, np.uint32)
    kernel.run(engine, numbers, len(numbers), distribution, groups=2, threads=256)
    # With a key of 0. The block for a counter of 0 is taken from the state, which was left empty.
    assert numbers[4:].tolist() == [word for counter in range(1, 1024) for word in philox(counter)]
    assert philox(0) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]


def philox(counter):
    words = [counter, 0, 0, 0]
    for round in range(10):
        first, second = divmod(0xD2511F53 * words[0], 1 << 32), divmod(0xCD9E8D57 * words[2], 1 << 32)
        keys = round * 0x9E3779B9 % (1 << 32), round * 0xBB67AE85 % (1 << 32)
        words = [second[0] ^ words[1] ^ keys[0], second[1], first[0] ^ words[3] ^ keys[1], first[1]]
    return words
