"""Damaged metadata: YAML in a source, and in a note MessagePack or the YAML of code object version 2."""

import msgpack

import wavesmith
from tests.fuzzing import elf
from tests.fuzzing.mutating import mutated_bytes, mutated_text
from tests.objects.samples import SAXPY
from wavesmith.objects.elf import pack_note

SUFFIX = ".metadata"
_KERNEL, _YAML = SAXPY.partition(".end_amdgpu_metadata")[0].split(".amdgpu_metadata")
_OLD_YAML = """---
Kernels:
  - Name: saxpy.kd
    Args:
      - { Name: y, Size: 8, Align: 8, ValueKind: GlobalBuffer, AddrSpaceQual: Global }
      - { Size: 4, Align: 4, ValueKind: ByValue }
    CodeProps: { NumSGPRs: 16, MaxFlatWorkGroupSize: 64 }
"""
_VALUES = [None, True, -1, 0, (1 << 64) - 1, 0.5, float("nan"), "", "5", "a\nb", "é", b"\xff", [], [[]], {}]
_VALUES += [{1: 2, "a": 3}, {None: 0}, msgpack.ExtType(1, b""), msgpack.Timestamp(0)]


def _with_mutated_value(value, rng):
    if isinstance(value, dict) and rng.random() < 0.9:
        key = rng.choice([*value, ".other"])
        return value | {key: _with_mutated_value(value.get(key), rng)}
    if isinstance(value, list) and rng.random() < 0.9:
        at = rng.randrange(len(value))
        return [*value[:at], _with_mutated_value(value[at], rng), *value[at + rng.randrange(2) :]]
    return rng.choice(_VALUES)


def _note(rng):
    document, luck = wavesmith.load(elf.samples()[0]).metadata, rng.random()
    if luck < 0.25:
        return pack_note("AMD", 10, mutated_text(_OLD_YAML, rng).encode())
    if luck < 0.5:
        return mutated_bytes(pack_note("AMDGPU", 32, msgpack.packb(document)), rng)
    return pack_note("AMDGPU", 32, msgpack.packb(_with_mutated_value(document, rng)))


def damaged(rng):
    if rng.random() < 0.5:
        text = f".amdgpu_metadata\n{mutated_text(_YAML, rng)}\n.end_amdgpu_metadata"
        return text, lambda: wavesmith.assemble(text, "gfx942").source()
    numbers = ",".join(map(str, _note(rng)))
    data = bytes(wavesmith.assemble(f'{_KERNEL}\n.section .note, "a"\n.p2align 2\n.byte {numbers}'))
    return data, lambda: elf.read_everything(data)
