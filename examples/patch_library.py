"""Patches a kernel inside rocRAND so that it gives 31-bit numbers, and emulates it before and after.

python patch_library.py librocrand.so patched.so
"""

import re
import sys

import numpy as np

import wavesmith

GPU = "gfx900"
# The generator of uniform 32-bit numbers. Its name is a template, so a glob picks it by its mangled form.
KERNEL = "*generate_kernelIj20uniform_distribution*xorwow_engine*"


def numbers(library):
    engines = np.random.default_rng(0).integers(1 << 32, size=(64, 6), dtype=np.uint32)
    output = np.zeros(1000, np.uint32)
    kernel = wavesmith.load(library, GPU).kernels[KERNEL]
    kernel.run(engines, 0, output, len(output), np.uint8(0), threads=len(engines))
    return output


library, patched = sys.argv[1:]
code = wavesmith.load(library, GPU)
before, label, after = code.source().partition(f"\n{code.kernels[KERNEL].name}:\n")

# One more instruction, before the kernel's first store. Branches, sizes and addresses follow by themselves.
store = r"\tglobal_store_dword v\[\d+:\d+\], (v\d+), off\n"
after = re.sub(store, r"\tv_and_b32 \1, 0x7fffffff, \1\n\g<0>", after, count=1)
wavesmith.replace(library, wavesmith.assemble(before + label + after), patched)

old, new = numbers(library), numbers(patched)
assert old.max() >> 31 and np.array_equal(new, old & 0x7FFFFFFF)
print(f"{patched} gives the same {len(new)} numbers, less their top bit")
