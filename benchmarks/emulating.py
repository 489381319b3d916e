"""Emulating beside the same scalar loop on the host, and beside tinygrad's emulator.

Every result is compared with the host's.
"""

import ctypes
import math
import platform
import sys
import timeit

import numpy as np

import wavesmith as api
from benchmarks.measuring import Cost, best, print_row, print_table, speed, wavesmith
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
_SIDES = {"add": (1000, 1_000_000, 10_000_000), "product": (16, 256, 560)}
_SIDES["saxpy"] = _SIDES["add"]


def _least(job, runs):
    return Cost(min(timeit.repeat(job, number=1, repeat=runs)), 0)


class Job:
    """One kernel on arrays of `n` elements, or on matrices with sides of `n`."""

    def __init__(self, gpu, name, n):
        self.name, self.n = name, n
        self.threads = (16, 16, 1) if name == "product" else (256, 1, 1)
        self.groups = tuple(math.ceil(n / each) if each > 1 else 1 for each in self.threads)
        self.arrays = np.random.default_rng(0).standard_normal((3, n * n if name == "product" else n), "f")
        self.path = kernels.clang(GPU_SOURCE, kernels.clang_options(gpu))
        self.kernel = api.load(self.path).kernels[name]
        self.expected = np.zeros_like(self.arrays[0])
        loop = getattr(ctypes.CDLL(str(kernels.clang(HOST_SOURCE, HOST_OPTIONS))), name)
        pointers = [ctypes.c_void_p(each.ctypes.data) for each in (self.expected, *self.arrays[1:])]
        self.on_host = _least(lambda: loop(*pointers, n), runs=10)

    def by_call(self):
        grid = {"groups": self.groups, "threads": self.threads}
        cost = _least(lambda: self.kernel.run(*self.arrays, self.n, **grid), runs=4)
        np.testing.assert_array_equal(self.arrays[0], self.expected)
        return cost

    def by_command(self):
        files = [f"input{position}.npy" for position in range(3)]
        for file, array in zip(files, self.arrays, strict=True):
            np.save(file, array)
        groups, threads = (",".join(map(str, each)) for each in (self.groups, self.threads))
        words = "run", self.path, self.name, *files, self.n, "--groups", groups, "--threads", threads
        return best(lambda: wavesmith(*words, "--out", "results"))[0]

    def by_tinygrad(self):
        """After one group has run, so that its compiling of each instruction is not counted."""
        from test.mockgpu.amd.emu import run_asm

        code = ctypes.create_string_buffer(self.kernel.code + bytes(64))
        segment = np.array([*(each.ctypes.data for each in self.arrays), self.n], np.uint64)
        resources = int.from_bytes(bytes(self.kernel.descriptor)[52:56], "little")

        def launch(groups):
            run_asm(ctypes.addressof(code), len(code), *groups, *self.threads, segment.ctypes.data, resources)

        self.arrays[0] = 0
        launch((1, 1, 1))
        cost = _least(lambda: launch(self.groups), runs=1)
        np.testing.assert_allclose(self.arrays[0], self.expected, atol=1e-3)
        return cost


def run(tinygrad):
    if tinygrad:
        sys.path.insert(0, str(tinygrad))
    print_table("Emulating", "Kernel", "Job", "Small", "Usual", "Ten times", "Beside tinygrad, usual")
    for gpu in ("gfx1100", "gfx942"):
        for name, sides in _SIDES.items():
            jobs = [Job(gpu, name, n) for n in sides]
            costs = [job.by_call() for job in jobs]
            cells = [
                f"{cost.time}, {cost.seconds / job.on_host.seconds:.0f} times the host's"
                for job, cost in zip(jobs, costs, strict=True)
            ]
            beside = speed(jobs[1].by_tinygrad(), costs[1]) if tinygrad and gpu == "gfx1100" else ""
            print_row(f"{name}, {gpu}", "`run()`", costs[0].time, *cells[1:], beside)
    commands = [job.by_command() for job in jobs]
    print_row(f"{name}, {gpu}", "`run`", *(f"{each.time}, {each.megabytes:.0f} MB" for each in commands), "")
