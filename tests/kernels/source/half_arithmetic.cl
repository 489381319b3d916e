#include "common.h"

KERNEL half_arithmetic(GLOBAL f16 *out, GLOBAL const f16 *a, GLOBAL const f16 *b) {
  u32 i = INDEX(x);
  f16 x = a[i], y = b[i], product = x * y;
  out[3 * i] = product - x;
  out[3 * i + 1] = x < y ? -x : y + (f16)2.5f;
  out[3 * i + 2] = (f16)((float)x * 3.1f + (float)y);
}
