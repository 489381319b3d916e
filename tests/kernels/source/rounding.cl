#include "common.h"

KERNEL rounding(GLOBAL float *out, GLOBAL const float *in) {
  u32 i = INDEX(x);
  float x = in[i] * 10.0f;
  out[5 * i] = __builtin_floorf(x);
  out[5 * i + 1] = __builtin_ceilf(x);
  out[5 * i + 2] = __builtin_truncf(x);
  out[5 * i + 3] = __builtin_rintf(x);
  out[5 * i + 4] = __builtin_roundf(x);
}
