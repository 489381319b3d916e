#include "common.h"

KERNEL double_arithmetic(GLOBAL double *out, GLOBAL const double *a, GLOBAL const double *b) {
  u32 i = INDEX(x);
  double x = a[i], y = b[i];
  out[3 * i] = __builtin_fma(x, y, -x * y);
  out[3 * i + 1] = x < y ? __builtin_floor(x * 100.0) : __builtin_fmax(x, 0.1) - __builtin_fabs(y);
  out[3 * i + 2] = __builtin_fma(__builtin_fma(x, 0.3, y), x, 1.0 / 3.0);
}
