"""Seeded random programs against the host. tools/emulator_sweep.py runs more of them, on more GPUs."""

import pytest

from tests.emulator.random_programs import Program, compare


@pytest.mark.parametrize(
    ("gpu", "level", "first_seed"),
    [
        ("gfx803", "O2", 0),
        ("gfx950", "O2", 6),
        ("gfx1030", "O0", 12),
        ("gfx1100", "O2", 18),
        ("gfx1201", "O2", 24),
    ],
)
def test_programs_match_the_host(gpu, level, first_seed):
    compare(
        [Program(seed, with_floats=seed % 3 != 0) for seed in range(first_seed, first_seed + 6)], gpu, level
    )
