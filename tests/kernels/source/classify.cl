#include "common.h"

KERNEL classify(GLOBAL u32 *out, GLOBAL const float *a, GLOBAL const float *b) {
  u32 i = INDEX(x);
  float x = a[i], y = b[i];
  out[i] = __builtin_isnan(x) | !!__builtin_isinf(x) << 1 | __builtin_isnormal(x) << 2 | (x < y) << 3 |
           (x >= y) << 4 | (x != y) << 5 | __builtin_isunordered(x, y) << 6 | !(x > y) << 7;
}
