#include "common.h"

static __attribute__((noinline)) u32 mix(u32 a, u32 b) { return (a ^ b >> 3) * 2654435761u + THREAD(x); }

static __attribute__((noinline)) void accumulate(u32 *total, u32 x) {
  for (u32 k = 0; k < (x & 3); k++) *total += mix(x, k);
}

KERNEL calls(GLOBAL u32 *out, GLOBAL const u32 *in) {
  u32 i = INDEX(x), total = mix(i, in[i]);
  if (total & 4) accumulate(&total, in[i]);
  out[i] = total;
}
