#include "common.h"

KERNEL float_arithmetic(GLOBAL float *out, GLOBAL const float *a, GLOBAL const float *b) {
  u32 i = INDEX(x);
  float x = a[i], y = b[i];
  out[4 * i] = -x * __builtin_fabsf(y) + (x - y);
  out[4 * i + 1] = __builtin_fminf(__builtin_fmaxf(x, -0.25f), y);
  out[4 * i + 2] = __builtin_copysignf(x, y) * 4.0f;
  out[4 * i + 3] = x > y ? __builtin_fmaf(x, -y, 1.5f) : __builtin_ldexpf(y, (i32)(i & 15) - 8);
}
