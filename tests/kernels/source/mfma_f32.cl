#include "common.h"

// One wave multiplies a 16 x n matrix by an n x 16 one.
KERNEL mfma_f32(GLOBAL float *c, GLOBAL const float *a, GLOBAL const float *b, u32 n) {
  u32 at = THREAD(x) & 15, part = THREAD(x) >> 4;
  f32x4 sum = 0;
  for (u32 k = part; k < n; k += 4)
    sum = __builtin_amdgcn_mfma_f32_16x16x4f32(a[at * n + k], b[k * 16 + at], sum, 0, 0, 0);
  for (u32 r = 0; r < 4; r++) c[(4 * part + r) * 16 + at] = sum[r];
}
