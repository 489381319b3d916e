"""Damaged assembly source."""

from functools import cache

import wavesmith
from tests.fuzzing.mutating import mutated_text
from tests.objects.samples import SAXPY
from tests.references import ROOT

SUFFIX = ".s"
SOURCES = ROOT / "tests/assembler/sources"


@cache
def samples():
    kernel = SAXPY.partition(".amdgpu_metadata")[0]
    return [kernel, *(path.read_text() for path in sorted(SOURCES.glob("*.s")))]


def damaged(rng):
    text = mutated_text(rng.choice(samples()), rng)
    gpu = "gfx942" if "gfx942" in text else rng.choice(["gfx90a", "gfx1010"])
    relocatable = rng.random() < 0.5
    return text, lambda: wavesmith.assemble(text, gpu, include=[SOURCES], relocatable=relocatable)
