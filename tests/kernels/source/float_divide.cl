#include "common.h"

KERNEL float_divide(GLOBAL float *out, GLOBAL const float *a, GLOBAL const float *b) {
  u32 i = INDEX(x);
  out[2 * i] = a[i] / b[i];
  out[2 * i + 1] = __builtin_sqrtf(__builtin_fabsf(a[i]));
}
