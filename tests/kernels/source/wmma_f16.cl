#include "common.h"

// One wave of 32 multiplies a 16 x 16 matrix by the transpose of another.
KERNEL wmma_f16(GLOBAL float *c, GLOBAL const f16 *a, GLOBAL const f16 *b) {
  u32 at = THREAD(x) & 15, part = THREAD(x) >> 4;
  f32x8 sum = 0;
#ifdef __GFX11__
  typedef GLOBAL const f16x16 *Rows;
  sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(((Rows)a)[at], ((Rows)b)[at], sum);
  for (u32 r = 0; r < 8; r++) c[(2 * r + part) * 16 + at] = sum[r];
#else
  typedef GLOBAL const f16x8 *Rows;
  sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(((Rows)a)[2 * at + part], ((Rows)b)[2 * at + part], sum);
  for (u32 r = 0; r < 8; r++) c[(8 * part + r) * 16 + at] = sum[r];
#endif
}
