#include "common.h"

KERNEL private_counts(GLOBAL u32 *out, GLOBAL const u32 *in, u32 n) {
  u32 i = INDEX(x), counts[80];
  u8 last[80];
  for (u32 k = 0; k < n; k++) counts[k] = last[k] = k;
  for (u32 k = 0; k < 6; k++) {
    u32 x = in[6 * i + k];
    counts[x % n] += last[(x >> 8) % n];
    last[x % n] = x >> 24;
  }
  out[i] = counts[in[6 * i] % n] + counts[i % n] * last[in[6 * i + 1] % n];
}
