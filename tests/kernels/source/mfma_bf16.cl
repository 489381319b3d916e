#include "common.h"

// One wave multiplies a 16 x 16 matrix by the transpose of another.
KERNEL mfma_bf16(GLOBAL float *c, GLOBAL const i16x4 *a, GLOBAL const i16x4 *b) {
  u32 at = THREAD(x) & 15, part = THREAD(x) >> 4;
  f32x4 sum = 0;
  sum = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(a[at * 4 + part], b[at * 4 + part], sum, 0, 0, 0);
  for (u32 r = 0; r < 4; r++) c[(4 * part + r) * 16 + at] = sum[r];
}
