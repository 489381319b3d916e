#include "common.h"

KERNEL tiled_product(GLOBAL float *c, GLOBAL const float *a, GLOBAL const float *b, u32 n) {
  SHARED float left[16][16], right[16][16];
  u32 row = INDEX(y), column = INDEX(x), x = THREAD(x), y = THREAD(y);
  float sum = 0;
  for (u32 tile = 0; tile < n; tile += 16) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    BARRIER();
    for (u32 k = 0; k < 16; k++) sum = __builtin_fmaf(left[y][k], right[k][x], sum);
    BARRIER();
  }
  c[row * n + column] = sum;
}
