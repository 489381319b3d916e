#include "common.h"

KERNEL saxpy(GLOBAL float *y, GLOBAL const float *x, float a, u32 n) {
  u32 i = INDEX(x);
  if (i < n) y[i] = __builtin_fmaf(a, x[i], y[i]);
}
