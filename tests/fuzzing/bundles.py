"""Damaged offload bundles, plain and compressed, alone and in a host library."""

import struct
import zlib
from hashlib import md5

import zstandard

from tests.fuzzing import elf
from tests.fuzzing.mutating import mutated_bytes
from wavesmith.objects.containers import Container
from wavesmith.objects.containers.replacing import replace
from wavesmith.objects.elf import SHT_PROGBITS, Identity, Module, Section
from wavesmith.objects.elf.writer import write_relocatable

SUFFIX = ".bundle"
_HEADER_SIZE = 96
_MACHINE_OFFSET, _X86_64 = 18, 62


def plain(code):
    name = b"hipv4-amdgcn-amd-amdhsa--gfx942"
    header = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<4Q", 1, _HEADER_SIZE, len(code), len(name)) + name
    return header.ljust(_HEADER_SIZE, b"\0") + code


def compressed(data, version=3, method=0):
    body = (zlib.compress, zstandard.compress)[method](data, 1)
    sizes = {1: "I", 2: "II", 3: "QQ"}[version]
    header = struct.Struct(f"<4sHH{sizes}8s")
    values = (header.size + len(body), len(data))[-len(sizes) :]
    return header.pack(b"CCOB", version, method, *values, md5(data).digest()) + body


def _in_host_library(data):
    section = Section(".hip_fatbin", SHT_PROGBITS, data=data)
    library = bytearray(write_relocatable(Module(Identity(0, 0, 0), [section], [])))
    library[_MACHINE_OFFSET] = _X86_64
    return bytes(library)


def damaged(rng):
    data, luck, kind = plain(elf.samples()[0]), rng.random(), (rng.randint(1, 3), rng.randrange(2))
    if luck < 0.4:
        data = mutated_bytes(compressed(data, *kind), rng, end=rng.choice([40, None]))
    else:
        data = mutated_bytes(data, rng, end=rng.choice([_HEADER_SIZE, 2 * _HEADER_SIZE]))
        data = compressed(data, *kind) if luck < 0.6 else data
    data *= rng.choice([1, 2])
    data = _in_host_library(data) if rng.random() < 0.3 else data
    return data, lambda: _replace_each(data)


def _replace_each(data):
    container = Container(memoryview(data), "input")
    for entry in container.select("gfx942"):
        b"".join(replace(container, [entry], entry.image(), force=False, advice="")[1])
