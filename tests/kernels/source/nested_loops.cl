#include "common.h"

KERNEL nested_loops(GLOBAL u32 *out, GLOBAL const u32 *in) {
  u32 i = INDEX(x), x = in[i], sum = 0;
  for (u32 a = 0; a < (x & 3) + 1; a++) {
    if (x >> (a + 4) & 1) continue;
    for (u32 b = a; b < (x >> 8 & 7); b++) {
      sum = sum * 31 + in[(i + b) & 63];
      if ((sum & 15) == 3) break;
      if ((sum & 31) == 5) return;
    }
    sum ^= a;
  }
  out[i] = sum;
}
