#include "common.h"

KERNEL histogram(GLOBAL u32 *bins, GLOBAL const u8 *in) {
  SHARED u32 counts[32];
  u32 t = THREAD(x);
  if (t < 32) counts[t] = 0;
  BARRIER();
  ATOMIC(add, &counts[in[INDEX(x)] & 31], 1);
  BARRIER();
  if (t < 32) ATOMIC(add, &bins[t], counts[t]);
}
