"""Damaged code objects, loadable and relocatable."""

import warnings
from functools import cache

import wavesmith
from tests.fuzzing.assembly import SOURCES
from tests.fuzzing.mutating import mutated_bytes
from tests.objects.samples import SAXPY, saxpy
from wavesmith.objects.containers import Container
from wavesmith.objects.summaries import summarize

SUFFIX = ".co"


@cache
def samples():
    made = [saxpy(), wavesmith.assemble(SAXPY, relocatable=True)]
    made += [wavesmith.assemble(SOURCES / f"{name}.s", "gfx90a") for name in ("linking", "data")]
    made += [
        wavesmith.assemble(SOURCES / f"{name}.s", "gfx1100", relocatable=True)
        for name in ("linking", "relocations")
    ]
    return list(map(bytes, made))


def damaged(rng):
    sample = rng.choice(samples())
    data = mutated_bytes(sample, rng, rng.choice([0, len(sample) // 2]))
    return data, lambda: read_everything(data)


def read_everything(data):
    container = Container(memoryview(data), "input")
    for entry, code in zip(container.entries, wavesmith.load_all(data), strict=True):
        summarize(entry, [], None, 0)
        code.listing()
        with warnings.catch_warnings(action="ignore"):
            for kernel in [None, *code.kernels][:2]:
                code.source(kernel)
        code.linked()
