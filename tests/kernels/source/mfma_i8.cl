#include "common.h"

// One wave multiplies a 16 x 32 matrix by the transpose of another.
KERNEL mfma_i8(GLOBAL i32 *c, GLOBAL const i64 *a, GLOBAL const i64 *b) {
  u32 at = THREAD(x) & 15, part = THREAD(x) >> 4;
  i32x4 sum = 0;
  sum = __builtin_amdgcn_mfma_i32_16x16x32_i8(a[at * 4 + part], b[at * 4 + part], sum, 0, 0, 0);
  for (u32 r = 0; r < 4; r++) c[(4 * part + r) * 16 + at] = sum[r];
}
