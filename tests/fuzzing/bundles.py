"""Damaged offload bundles, plain and compressed."""

import struct
import zlib
from hashlib import md5

from tests.fuzzing import elf
from tests.fuzzing.mutating import mutated_bytes
from wavesmith.objects.containers import Container

SUFFIX = ".bundle"
_HEADER_SIZE = 96


def plain(code):
    name = b"hipv4-amdgcn-amd-amdhsa--gfx942"
    header = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<4Q", 1, _HEADER_SIZE, len(code), len(name)) + name
    return header.ljust(_HEADER_SIZE, b"\0") + code


def compressed(data):
    body = zlib.compress(data, 1)
    return struct.pack("<4sHHQQ8s", b"CCOB", 3, 0, len(body) + 32, len(data), md5(data).digest()) + body


def damaged(rng):
    data, luck = plain(elf.samples()[0]), rng.random()
    if luck < 0.4:
        data = mutated_bytes(compressed(data), rng, end=rng.choice([40, None]))
    else:
        data = mutated_bytes(data, rng, end=_HEADER_SIZE)
        data = compressed(data) if luck < 0.5 else data
    data *= rng.choice([1, 2])
    return data, lambda: _replace_each(data)


def _replace_each(data):
    container = Container(memoryview(data), "input")
    for entry in container.select("gfx942"):
        b"".join(container.replaced(entry, bytes(entry.image())))
