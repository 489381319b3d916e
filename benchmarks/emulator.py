"""`kernel.run` beside the same scalar loop on the host, and beside tinygrad's emulator: CPU time.

Run it from the project's root, as `python -m benchmarks.emulator`. Every result is compared with the host's.
"""

import argparse
import ctypes
import platform
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import wavesmith
from benchmarks.processes import WAVESMITH, cost
from tests import kernels

# The sizes of the groups are constants, so that the kernels need no hidden arguments.
GPU_SOURCE = """
#include "common.h"
KERNEL add(GLOBAL float *c, GLOBAL const float *a, GLOBAL const float *b, u32 n) {
  u32 i = GROUP(x) * 256 + THREAD(x);
  if (i < n) c[i] = a[i] + b[i];
}
KERNEL saxpy(GLOBAL float *c, GLOBAL const float *a, GLOBAL const float *b, u32 n) {
  u32 i = GROUP(x) * 256 + THREAD(x);
  if (i < n) c[i] = __builtin_fmaf(2.5f, a[i], b[i]);
}
KERNEL product(GLOBAL float *c, GLOBAL const float *a, GLOBAL const float *b, u32 n) {
  u32 row = GROUP(y) * 16 + THREAD(y), column = GROUP(x) * 16 + THREAD(x);
  float sum = 0;
  for (u32 k = 0; k < n; k++) sum = __builtin_fmaf(a[row * n + k], b[k * n + column], sum);
  c[row * n + column] = sum;
}
"""
HOST_SOURCE = """
void add(float *c, const float *a, const float *b, unsigned n) {
  for (unsigned i = 0; i < n; i++) c[i] = a[i] + b[i];
}
void saxpy(float *c, const float *a, const float *b, unsigned n) {
  for (unsigned i = 0; i < n; i++) c[i] = __builtin_fmaf(2.5f, a[i], b[i]);
}
void product(float *c, const float *a, const float *b, unsigned n) {
  for (unsigned row = 0; row < n; row++)
    for (unsigned column = 0; column < n; column++) {
      float sum = 0;
      for (unsigned k = 0; k < n; k++) sum = __builtin_fmaf(a[row * n + k], b[k * n + column], sum);
      c[row * n + column] = sum;
    }
}
"""
HOST_OPTIONS = ["-x", "c", "-O2", "-fno-vectorize", "-fno-slp-vectorize", "-fPIC", "-shared"]
HOST_OPTIONS += ["-mfma"] * (platform.machine() == "x86_64")
# The elements of each array, the last argument, the groups and their threads.
JOBS = {
    "add": (1_000_000, 1_000_000, (3907, 1, 1), (256, 1, 1)),
    "saxpy": (1_000_000, 1_000_000, (3907, 1, 1), (256, 1, 1)),
    "product": (256 * 256, 256, (16, 16, 1), (16, 16, 1)),
}


def seconds(job, runs):
    times = []
    for _ in range(runs):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def tinygrad_seconds(kernel, arrays, n, groups, threads):
    """After one group has run, so that its compiling of each instruction is not counted."""
    from test.mockgpu.amd.emu import run_asm

    code = ctypes.create_string_buffer(kernel.code + bytes(64))
    segment = np.array([*(each.ctypes.data for each in arrays), n], np.uint64)
    resources = int.from_bytes(bytes(kernel.descriptor)[52:56], "little")

    def run(groups):
        run_asm(ctypes.addressof(code), len(code), *groups, *threads, segment.ctypes.data, resources)

    run((1, 1, 1))
    return seconds(lambda: run(groups), runs=1)


def command_seconds(path, name, arrays, n, groups, threads):
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/input{position}.npy" for position in range(len(arrays))]
        for file, array in zip(files, arrays, strict=True):
            np.save(file, array)
        grid = ["--groups", ",".join(map(str, groups)), "--threads", ",".join(map(str, threads))]
        return cost([*WAVESMITH, "run", path, name, *files, str(n), *grid, "--out", folder], runs=3).seconds


def measure(gpu, name, with_tinygrad):
    elements, n, groups, threads = JOBS[name]
    a, b = np.random.default_rng(0).standard_normal((2, elements), np.float32)
    expected, actual = np.zeros((2, elements), np.float32)
    loop = getattr(ctypes.CDLL(str(kernels.clang(HOST_SOURCE, HOST_OPTIONS))), name)
    pointers = [ctypes.c_void_p(each.ctypes.data) for each in (expected, a, b)]
    host = seconds(lambda: loop(*pointers, n), runs=20)

    path = kernels.clang(GPU_SOURCE, kernels.clang_options(gpu))
    kernel = wavesmith.load(path).kernels[name]
    ours = seconds(lambda: kernel.run(actual, a, b, n, groups=groups, threads=threads), runs=8)
    np.testing.assert_array_equal(actual, expected)
    command = command_seconds(path, name, [actual, a, b], n, groups, threads)
    times = f"{host * 1e3:.2f} ms | {ours * 1e3:.1f} ms | {ours / host:.0f}x | {command:.2f} s"
    row = f"| {name} | {gpu} | {times} |"
    if not with_tinygrad:
        return f"{row} | |"
    actual[:] = 0
    theirs = tinygrad_seconds(kernel, [actual, a, b], n, groups, threads)
    np.testing.assert_allclose(actual, expected, atol=1e-3)
    return f"{row} {theirs:.1f} s | {theirs / ours:.0f}x |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="append", help="default: gfx1100 and gfx942")
    parser.add_argument("--tinygrad", type=Path, metavar="DIR", help="a checkout, to compare with on gfx1100")
    arguments = parser.parse_args()
    if arguments.tinygrad:
        sys.path.insert(0, str(arguments.tinygrad))
    print("| Kernel | GPU | Host loop | `kernel.run` | Slower by | `wavesmith run` | tinygrad | Faster by |")
    print("|---" * 8 + "|")
    for gpu in arguments.gpu or ["gfx1100", "gfx942"]:
        for name in JOBS:
            print(measure(gpu, name, arguments.tinygrad and gpu == "gfx1100"), flush=True)


if __name__ == "__main__":
    main()
