"""A slice of what tools/compiler_random.py runs."""

import pytest

from tests import kernels
from tests.compiler.random_kernels import Batch

BUILDS = [*((gpu, False) for gpu in kernels.GPUS), ("gfx1100", True), ("gfx1201", True)]
COUNT = 8


@pytest.mark.parametrize(("gpu", "wave64"), BUILDS)
def test_kernels_give_the_hosts_answers(gpu, wave64):
    first = COUNT * BUILDS.index((gpu, wave64))
    batch = Batch(range(first, first + COUNT), gpu, wave64=wave64)
    code = batch.compile()
    for kernel in batch.kernels:
        batch.compare(code, kernel)


@pytest.mark.parametrize(("seed", "gpu", "wave64"), [(293, "gfx1201", True), (988, "gfx90a", False)])
def test_seeds_that_once_failed(seed, gpu, wave64):
    """A scalar load at a register's offset on gfx12, and a lane mask that leaves a divergent loop."""
    batch = Batch([seed], gpu, wave64=wave64)
    batch.compare(batch.compile(), batch.kernels[0])
