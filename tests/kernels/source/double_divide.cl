#include "common.h"

KERNEL double_divide(GLOBAL double *out, GLOBAL const double *a, GLOBAL const double *b) {
  u32 i = INDEX(x);
  out[2 * i] = a[i] / b[i];
  out[2 * i + 1] = __builtin_sqrt(__builtin_fabs(a[i]));
}
