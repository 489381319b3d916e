"""Damaged metadata, as YAML in a source and as MessagePack in a note."""

import wavesmith
from tests.fuzzing import elf
from tests.fuzzing.mutating import mutated_bytes, mutated_text
from tests.objects.samples import SAXPY

SUFFIX = ".metadata"
_YAML = SAXPY.split(".amdgpu_metadata")[1].partition(".end_")[0]


def damaged(rng):
    if rng.random() < 0.5:
        text = f".amdgpu_metadata\n{mutated_text(_YAML, rng)}\n.end_amdgpu_metadata"
        return text, lambda: wavesmith.assemble(text, "gfx942").source()
    sample = elf.samples()[0]
    note = wavesmith.load(sample).section(".note")
    data = mutated_bytes(sample, rng, note.offset, note.offset + note.size)
    return data, lambda: elf.read_everything(data)
