"""Compiling beside `llc -O2` and `ld.lld`, on kernels of three sizes."""

import wavesmith as api
from benchmarks.growth import GrowthTable
from benchmarks.measuring import call, commands, wavesmith
from tests import kernels

GPU = "gfx942"


class LongKernel:
    """Arithmetic on eight live values, with a divergent branch, a load and a store in each step."""

    def __init__(self, steps):
        lines = ['#include "common.h"', "KERNEL long_kernel(GLOBAL u32 *data) {", "u32 i = INDEX(x);"]
        lines += [f"u32 x{k} = data[i + {k}];" for k in range(8)]
        for step in range(steps):
            a, b, c = (f"x{(step + k) % 8}" for k in (0, 3, 5))
            lines.append(f"{a} = ({a} ^ {b} >> {step % 13 + 1}) * {2 * step + 3}u + {c};")
            lines.append(f"if ({a} & {1 << step % 7}) {{ {b} += data[{c} & 1023]; data[i + {step}] = {b}; }}")
        lines.append("data[i] = " + " + ".join(f"x{k}" for k in range(8)) + ";}")
        self.ir = kernels.clang("\n".join(lines), kernels.clang_options(GPU, output="ir"))
        count = sum(1 for _ in api.compile(self.ir).kernels["long_kernel"].instructions())
        self.title = f"{count:,} instructions"


def _llc_and_lld(kernel):
    return commands(
        ["llc-22", "-O2", f"-mcpu={GPU}", "-filetype=obj", kernel.ir, "-o", "made.o"],
        ["ld.lld-22", "-shared", "made.o", "-o", "made.co"],
    )


def run():
    first = kernels.build(GPU, kernels.cases(GPU)[0], output="ir")
    add = GrowthTable("Compiling", [LongKernel(steps) for steps in (4, 120, 1200)]).add
    peer = "llc and ld.lld", _llc_and_lld
    add("`compile`", lambda it: wavesmith("compile", it.ir, "-o", "made.co"), *peer)
    add("`compile()`", lambda it: call("compile", first, it.ir), *peer)
