#include "common.h"

// One wave of 32 multiplies a 16 x 16 matrix by the transpose of another.
KERNEL wmma_i8(GLOBAL i32 *c, GLOBAL const i8 *a, GLOBAL const i8 *b) {
  u32 at = THREAD(x) & 15, part = THREAD(x) >> 4;
  i32x8 sum = 0;
#ifdef __GFX11__
  typedef GLOBAL const i32x4 *Rows;
  sum = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(1, ((Rows)a)[at], 1, ((Rows)b)[at], sum, 0);
  for (u32 r = 0; r < 8; r++) c[(2 * r + part) * 16 + at] = sum[r];
#else
  typedef GLOBAL const i32x2 *Rows;
  sum = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(1, ((Rows)a)[2 * at + part], 1,
                                                         ((Rows)b)[2 * at + part], sum, 0);
  for (u32 r = 0; r < 8; r++) c[(8 * part + r) * 16 + at] = sum[r];
#endif
}
