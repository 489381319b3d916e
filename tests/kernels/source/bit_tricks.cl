#include "common.h"

KERNEL bit_tricks(GLOBAL u32 *out, GLOBAL const u32 *in) {
  u32 i = INDEX(x), x = in[i] >> (i & 31), y = in[i ^ 3];
  out[6 * i] = __builtin_popcount(x) + (x ? __builtin_clz(x) : 32) * 64 + (x ? __builtin_ctz(x) : 32) * 4096;
  out[6 * i + 1] = __builtin_bitreverse32(x);
  out[6 * i + 2] = __builtin_bswap32(y);
  out[6 * i + 3] = __builtin_rotateleft32(y, x);
  out[6 * i + 4] = (x & y) | (~x & i);
  out[6 * i + 5] = (y >> 7 & 0x1ff) + ((i32)(y << 9) >> 20);
}
