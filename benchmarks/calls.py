"""Times one entry of the Python API: `calls.py NAME WARM_UP FILE [ARGUMENT...]` prints seconds.

Each function prepares a call and returns it. The process has made the same call on another file before, as a
program that uses the API has, so that imports are not counted and no result is remembered.
"""

import sys
import time
from functools import partial
from pathlib import Path

import wavesmith
from wavesmith import explore, tablegen


def encode(path):
    code = wavesmith.load(path)
    texts = [str(each) for kernel in code.kernels.values() for _, each in kernel.instructions()]
    return lambda: [code.gpu.encode(text) for text in texts]


def decode(path):
    kernels = wavesmith.load(path).kernels.values()
    return lambda: [str(each) for kernel in kernels for _, each in kernel.instructions()]


def assemble(path):
    return partial(wavesmith.assemble, path)


def listing(path):
    return lambda: wavesmith.load(path).listing()


def source(path):
    return lambda: wavesmith.load(path).source()


def load(path):
    return lambda: [(each.vgprs, each.arguments) for each in wavesmith.load(path).kernels.values()]


def replace(path):
    return partial(wavesmith.replace, path, wavesmith.load(path), "replaced.bundle")


def check(path):
    return lambda: wavesmith.check(wavesmith.load(path))


def compile(path):
    return partial(wavesmith.compile, path)


def records(path, *folders):
    return lambda: dict(next(iter(tablegen.load(path, folders).values())).items())


def tree(path, *folders):
    return partial(explore.load, path, folders)


def main(name, warm_up, path, *arguments):
    prepare = globals()[name]
    prepare(Path(warm_up), *arguments)()
    job = prepare(Path(path), *arguments)
    start = time.perf_counter()
    job()
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
