#include "common.h"

KERNEL divide_32(GLOBAL u32 *out, GLOBAL const u32 *a, GLOBAL const u32 *b) {
  u32 i = INDEX(x), d = b[i] >> (i & 31) | 2;
  out[5 * i] = a[i] / d;
  out[5 * i + 1] = a[i] % d;
  out[5 * i + 2] = (i32)a[i] / (i32)(d & ~1u);
  out[5 * i + 3] = (i32)a[i] % (i32)(d & ~1u);
  out[5 * i + 4] = a[i] / 10 + (i32)a[i] % 7;
}
