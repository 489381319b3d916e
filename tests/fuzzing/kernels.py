"""Kernels to check and run: damaged code objects, and random instructions in a sound one."""

from functools import cache

import numpy as np

import wavesmith
from tests.emulator.snippets import kernel_source
from tests.fuzzing.mutating import mutated_bytes
from tests.objects.samples import SAXPY

SUFFIX = ".co"
GPUS = ["gfx700", "gfx803", "gfx900", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250"]
ROOM = b"room" * 16


@cache
def objects():
    return [bytes(wavesmith.assemble(SAXPY, relocatable=each)) for each in (False, True)]


@cache
def template(name):
    """A kernel with `ROOM` in it, where s[0:3] and v[0:1] point to a buffer; and the GPU's forms."""
    gpu = wavesmith.target(name)
    start = "s_load_dwordx2 s[0:1], s[0:1], 0\ns_mov_b64 s[2:3], 256\nv_mov_b32 v1, s1"
    body = f'{start}\n.ascii "{ROOM.decode()}"\ns_endpgm'
    source = kernel_source(name, body, vgprs=256, group_segment_fixed_size=1024)
    numbers = [each for each in gpu.tables.form_numbers() if gpu.forms.exists(each)]
    return bytes(wavesmith.assemble(source, name)), gpu, numbers


def instruction(gpu, numbers, rng):
    """Mostly an instruction, whose operands are mostly low."""
    form = gpu.forms.form(rng.choice(numbers))
    noise = -1
    for _ in range(rng.choice([1, 2, 4])):
        noise &= rng.getrandbits(160)
    word = form.bits | noise & ~form.mask
    found = gpu.decoder.read(word)
    return word.to_bytes(20, "little")[: found[1]] if found else rng.randbytes(4) * (rng.random() < 0.1)


def damaged(rng):
    if rng.random() < 0.3:
        data = mutated_bytes(rng.choice(objects()), rng)
        return data, lambda: check_and_run(data, None, 2, 64)
    whole, gpu, numbers = template(rng.choice(GPUS))
    code = b"".join(instruction(gpu, numbers, rng) for _ in range(rng.choice([1, 2, 3])))
    data = whole.replace(ROOM, (code + gpu.encode("s_endpgm") * len(ROOM))[: len(ROOM)])
    port_to = rng.choice(GPUS) if rng.random() < 0.05 else None
    return data, lambda: check_and_run(data, port_to)


def check_and_run(data, port_to, *scalars):
    code = wavesmith.load(data)
    for finding in wavesmith.check(code, port_to=port_to):
        assert str(finding) and finding.as_json()
    buffers = [np.zeros(128, np.float32) for _ in range(2 if scalars else 1)]
    for kernel in code.kernels.values():
        kernel.run(*buffers, *scalars, groups=2, threads=40, max_steps=50, fill=0)
