"""Builds 500 variants of a kernel from one source, and emulates some of them."""

import itertools
import time

import numpy as np

import wavesmith

# Each of 64 threads multiplies ITEMS floats by FACTOR. `symbols=` gives both their values.
SOURCE = r"""
.macro for_each_item action
  item = 0
  .rept ITEMS
    \action
    item = item + 1
  .endr
.endm
.macro load
  global_load_dword v[2 + item], v0, s[4:5] offset:4 * item
.endm
.macro scale
  v_mul_f32 v[2 + item], v1, v[2 + item]
  global_store_dword v0, v[2 + item], s[4:5] offset:4 * item
.endm

.globl scale_all
.p2align 8
.type scale_all, @function
scale_all:
  s_load_dwordx2 s[4:5], s[0:1], 0
  v_mul_u32_u24 v0, 4 * ITEMS, v0
  v_cvt_f32_u32 v1, FACTOR
  s_waitcnt lgkmcnt(0)
  for_each_item load
  s_waitcnt vmcnt(0)
  for_each_item scale
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel scale_all
  .amdhsa_kernarg_size 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
  .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
  .amdhsa_accum_offset alignto(.amdgcn.next_free_vgpr, 4)
.end_amdhsa_kernel
"""


def build(items, factor):
    kernel = {
        ".name": "scale_all",
        ".symbol": "scale_all.kd",
        ".args": [{".offset": 0, ".size": 8, ".value_kind": "global_buffer", ".address_space": "global"}],
        ".kernarg_segment_size": 8,
        ".kernarg_segment_align": 8,
        ".group_segment_fixed_size": 0,
        ".private_segment_fixed_size": 0,
        ".wavefront_size": 64,
        ".max_flat_workgroup_size": 64,
        ".sgpr_count": 12,
        ".vgpr_count": 2 + items,
    }
    metadata = {"amdhsa.version": [1, 2], "amdhsa.kernels": [kernel]}
    return wavesmith.assemble(SOURCE, "gfx942", symbols={"ITEMS": items, "FACTOR": factor}, metadata=metadata)


start = time.perf_counter()
variants = {choice: build(*choice) for choice in itertools.product(range(1, 51), range(2, 12))}
print(f"{len(variants)} code objects in {time.perf_counter() - start:.2f} s")

for (items, factor), code in list(variants.items())[::37]:
    data = np.arange(64 * items, dtype=np.float32)
    code.kernels["scale_all"].run(data, threads=64)
    assert np.array_equal(data, np.arange(64 * items) * factor)
