"""Damaged assembly source."""

from functools import cache

import wavesmith
from tests.fuzzing.mutating import mutated_text
from tests.objects.samples import SAXPY
from tests.references import ROOT
from wavesmith.assembler.directives import DIRECTIVES

SUFFIX = ".s"
SOURCES = ROOT / "tests/assembler/sources"


@cache
def samples():
    kernel = SAXPY.partition(".amdgpu_metadata")[0]
    return [kernel, *(path.read_text() for path in sorted(SOURCES.glob("*.s")))]


@cache
def _operands():
    """The operands of the samples' statements, whole and singly."""
    whole = [line.split(None, 1)[-1] for text in samples() for line in text.splitlines() if line.strip()]
    return [*whole, *(part for each in whole for part in each.split(",")), "", ".", "-1", "1<<62", "a-.", "a"]


def _with_new_statements(text, rng):
    """Operands that are well formed get past the syntax, to the directive's own checks."""
    lines = text.splitlines()
    for _ in range(rng.choice([1, 1, 2, 3])):
        operands = ",".join(rng.choices(_operands(), k=rng.choice([0, 1, 1, 1, 2, 3])))
        new = f"{rng.choice(list(DIRECTIVES))} {operands}"
        lines.insert(
            rng.randrange(len(lines)), rng.choice([new, new, rng.choice(rng.choice(samples()).splitlines())])
        )
    return "\n".join(lines)


def damaged(rng):
    text = rng.choice([mutated_text, _with_new_statements])(rng.choice(samples()), rng)
    gpu = "gfx942" if "gfx942" in text else rng.choice(["gfx90a", "gfx1010"])
    relocatable = rng.random() < 0.5
    return text, lambda: wavesmith.assemble(text, gpu, include=[SOURCES], relocatable=relocatable)
