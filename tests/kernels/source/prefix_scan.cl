#include "common.h"

KERNEL prefix_scan(GLOBAL u32 *out, GLOBAL const u32 *in) {
  SHARED u32 sums[2][128];
  u32 t = THREAD(x), side = 0;
  sums[0][t] = in[INDEX(x)];
  for (u32 distance = 1; distance < 128; distance *= 2, side ^= 1) {
    BARRIER();
    sums[side ^ 1][t] = sums[side][t] + (t >= distance ? sums[side][t - distance] : 0);
  }
  out[INDEX(x)] = sums[side][t];
}
