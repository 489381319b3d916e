#include "common.h"

KERNEL divide_64(GLOBAL u64 *out, GLOBAL const u64 *a, GLOBAL const u64 *b) {
  u32 i = INDEX(x);
  u64 d = b[i] >> (i & 63) | 2;
  out[3 * i] = a[i] / d;
  out[3 * i + 1] = a[i] % d;
  out[3 * i + 2] = (i64)a[i] / (i64)(d & ~1ul);
}
