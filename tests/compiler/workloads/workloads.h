// Each workload takes the same arguments: floats to write, two arrays of small whole numbers, and a length.
#pragma once
#include "common.h"
#define WORKLOAD(name, lanes, type) \
  __attribute__((reqd_work_group_size(lanes, 1, 1))) \
  KERNEL name(GLOBAL f32 *restrict out, GLOBAL const type *restrict a, GLOBAL const type *restrict b, u32 n)
#define UNROLLED(i, count) _Pragma("unroll") for (u32 i = 0; i < (count); i++)
#define FROM_LANE(value, lane) __builtin_astype(__builtin_amdgcn_ds_bpermute((lane) << 2, __builtin_astype(value, i32)), f32)
#define EXP(x) __builtin_amdgcn_exp2f((x) * 1.44269504f)

static inline f32 wave_sum(f32 x) {
  _Pragma("unroll") for (u32 step = 1; step < WAVE_SIZE; step *= 2) x += FROM_LANE(x, LANE() ^ step);
  return x;
}

static inline f32 wave_max(f32 x) {
  _Pragma("unroll") for (u32 step = 1; step < WAVE_SIZE; step *= 2) x = MAX(x, FROM_LANE(x, LANE() ^ step));
  return x;
}
