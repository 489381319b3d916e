#include "common.h"

KERNEL integers_64(GLOBAL u64 *out, GLOBAL const u64 *a, GLOBAL const u64 *b) {
  u32 i = INDEX(x), by = i & 63;
  u64 x = a[i], y = b[i];
  out[4 * i] = x * y + (x - y);
  out[4 * i + 1] = x << by ^ y >> by ^ (u64)((i64)x >> by);
  out[4 * i + 2] = MIN((i64)x, (i64)y) + MAX(x, y);
  out[4 * i + 3] = __builtin_popcountl(x) + __builtin_clzl(y >> by | 1);
}
