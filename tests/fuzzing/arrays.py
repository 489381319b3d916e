"""The .npy files that `wavesmith run` reads, with damaged headers and odd types."""

import io
from functools import cache

import numpy as np

from tests.fuzzing.mutating import mutated_bytes, mutated_text
from tests.objects.samples import saxpy
from wavesmith.cli.run import array_in

SUFFIX = ".npy"
TYPES = ["<f4", ">f4", "u1", "?", "S3", "<M8[s]", "O", "V0", [("a", ">i2"), ("b", "<f4", (2,))]]
kernel = cache(lambda: saxpy().kernels["saxpy"])


def damaged(rng):
    file = io.BytesIO()
    np.save(file, np.zeros(rng.choice([(), (0,), (8,), (2, 4)]), rng.choice(TYPES), rng.choice("CF")))
    data = file.getvalue()
    header, newline, values = data[10:].partition(b"\n")
    if rng.random() < 0.7:
        header = mutated_text(header.decode().strip(), rng).encode() + newline
        data = data[:8] + len(header).to_bytes(2, "little") + header + values
    elif rng.random() < 0.5:
        data = mutated_bytes(data, rng)
    position = rng.choice([0, 0, 2])

    def feed():
        arguments = [np.zeros(1, np.float32), np.zeros(1, np.float32), 2.0, 1]
        arguments[position] = array_in(data, "input")
        kernel().run(*arguments, threads=1)

    return data, feed
