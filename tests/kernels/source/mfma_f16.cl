#include "common.h"

// One wave multiplies a 32 x n matrix by the transpose of another.
KERNEL mfma_f16(GLOBAL float *c, GLOBAL const f16x4 *a, GLOBAL const f16x4 *b, u32 n) {
  u32 at = THREAD(x) & 31, part = THREAD(x) >> 5;
  f32x16 sum = 0;
  for (u32 k = 0; k < n / 4; k += 2)
    sum = __builtin_amdgcn_mfma_f32_32x32x8f16(a[at * n / 4 + k + part], b[at * n / 4 + k + part], sum, 0, 0, 0);
  for (u32 r = 0; r < 16; r++) c[(r / 4 * 8 + part * 4 + r % 4) * 32 + at] = sum[r];
}
