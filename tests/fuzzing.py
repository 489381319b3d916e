"""Damages inputs at random. Whatever is read then must work, or fail with one of our own errors."""

import re
import struct
import warnings
import zlib
from functools import cache
from hashlib import md5
from pathlib import Path

import wavesmith
from tests.objects.samples import SAXPY, saxpy
from wavesmith.objects.containers import Container
from wavesmith.objects.summaries import summarize

SOURCES = Path(__file__).with_name("assembler") / "sources"
_EXTREMES = [
    0,
    1,
    2,
    7,
    8,
    0x40,
    0xFF,
    0xFF00,
    0xFFF1,
    0xFFF2,
    0xFFFF,
    1 << 31,
    (1 << 32) - 1,
    1 << 63,
    (1 << 64) - 1,
]
_WORDS = [
    *"()[]{}<>,:;=\"'\\@%&|!#*/-+.$?\n\t \0é²٣",
    "-1",
    "0",
    "64",
    "0x",
    "1e999",
    "9" * 30,
    "1<<63",
    "1f",
    "0b",
    "...",
]


@cache
def sources():
    return [path.read_text() for path in sorted(SOURCES.glob("*.s"))] + [
        SAXPY.partition(".amdgpu_metadata")[0]
    ]


@cache
def objects():
    made = [saxpy(), wavesmith.assemble(SAXPY, relocatable=True)]
    made += [wavesmith.assemble(SOURCES / f"{name}.s", "gfx90a") for name in ("linking", "data")]
    made += [
        wavesmith.assemble(SOURCES / f"{name}.s", "gfx1100", relocatable=True)
        for name in ("linking", "relocations")
    ]
    return list(map(bytes, made))


def mutated_text(text, rng):
    tokens = re.findall(r"[\w.]+|[ \t]+|.|\n", text)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(tokens))
        new = rng.choice([[], [rng.choice(_WORDS)], [rng.choice(tokens)], tokens[at : at + 9] * 2])
        tokens[at : at + rng.choice([0, 1, 1, 4])] = new
    return "".join(tokens)


def mutated_bytes(data, rng, start=0, end=None):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 6])):
        width = rng.choice([1, 1, 2, 4, 8])
        at = rng.randrange(start, (end or len(data)) - width) // width * width
        old = int.from_bytes(data[at : at + width], "little")
        value = rng.choice(
            [rng.choice(_EXTREMES), rng.getrandbits(64), old + rng.randint(-9, 9), rng.randrange(16)]
        )
        data[at : at + width] = (value % (1 << 8 * width)).to_bytes(width, "little")
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.02 else data)


def read_everything(data):
    container = Container(memoryview(data), "input")
    for entry, code in zip(container.entries, wavesmith.load_all(data), strict=True):
        summarize(entry, [], None, 0)
        code.listing()
        with warnings.catch_warnings(action="ignore"):
            for kernel in [None, *code.kernels][:2]:
                code.source(kernel)
        code.linked()


def assembly(rng):
    text = mutated_text(rng.choice(sources()), rng)
    gpu = "gfx942" if "gfx942" in text else rng.choice(["gfx90a", "gfx1010"])
    wavesmith.assemble(text, gpu, include=[SOURCES], relocatable=rng.random() < 0.5)


def elf(rng):
    data = rng.choice(objects())
    read_everything(mutated_bytes(data, rng, rng.choice([0, len(data) // 2])))


def bundle(rng):
    name, code = b"hipv4-amdgcn-amd-amdhsa--gfx942", objects()[0]
    plain = (b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<4Q", 1, 96, len(code), len(name)) + name).ljust(
        96, b"\0"
    ) + code
    data = mutated_bytes(plain, rng, end=96) if rng.random() < 0.6 else plain
    if data is plain or rng.random() < 0.2:
        body = zlib.compress(data, 1)
        head = struct.pack("<4sHHQQ8s", b"CCOB", 3, 0, len(body) + 32, len(data), md5(data).digest())
        data = mutated_bytes(head + body, rng, end=rng.choice([40, None])) if data is plain else head + body
    container = Container(memoryview(data * rng.choice([1, 2])), "input")
    for entry in container.select("gfx942"):
        b"".join(container.replaced(entry, bytes(entry.image())))


def metadata(rng):
    if rng.random() < 0.5:
        block = SAXPY.split(".amdgpu_metadata")[1].partition(".end_")[0]
        wavesmith.assemble(
            f".amdgpu_metadata\n{mutated_text(block, rng)}\n.end_amdgpu_metadata", "gfx942"
        ).source()
    else:
        note = wavesmith.load(objects()[0]).section(".note")
        read_everything(mutated_bytes(objects()[0], rng, note.offset, note.offset + note.size))


TARGETS = {each.__name__: each for each in (assembly, elf, bundle, metadata)}


def is_accepted(target, rng):
    try:
        TARGETS[target](rng)
    except wavesmith.WavesmithError as error:
        assert error.report()
        return False
    return True
