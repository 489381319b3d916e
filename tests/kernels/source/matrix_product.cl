#include "common.h"

KERNEL matrix_product(GLOBAL float *c, GLOBAL const float *a, GLOBAL const float *b, u32 n) {
  u32 row = INDEX(y), column = INDEX(x);
  float sum = 0;
  for (u32 k = 0; k < n; k++) sum = __builtin_fmaf(a[row * n + k], b[k * n + column], sum);
  c[row * n + column] = sum;
}
