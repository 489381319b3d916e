#include "workloads.h"

static inline f32 widened(u16 bfloat) { return __builtin_astype((u32)bfloat << 16, f32); }

// A wave normalizes a row of bfloats, eight at a time, and writes halves.
WORKLOAD(layer_norm, 128, u16) {
  u32 row = INDEX(x) / WAVE_SIZE, chunks = 2 * n;
  GLOBAL const i16x8 *from = (GLOBAL const i16x8 *)a + row * chunks;
  f32 sum = 0, squares = 0;
  for (u32 i = LANE(); i < chunks; i += WAVE_SIZE) {
    i16x8 chunk = from[i];
    UNROLLED(j, 8) sum += widened(chunk[j]), squares += widened(chunk[j]) * widened(chunk[j]);
  }
  f32 mean = wave_sum(sum) / (8 * chunks);
  f32 scale = __builtin_amdgcn_rsqf(wave_sum(squares) / (8 * chunks) - mean * mean + 1e-5f);
  for (u32 i = LANE(); i < chunks; i += WAVE_SIZE) {
    i16x8 chunk = from[i], gain = ((GLOBAL const i16x8 *)b)[i];
    f16x8 result;
    UNROLLED(j, 8) result[j] = (widened(chunk[j]) - mean) * scale * widened(gain[j]) + 0.5f;
    ((GLOBAL f16x8 *)out)[row * chunks + i] = result;
  }
}
