#include "common.h"

KERNEL hash(GLOBAL u32 *out, GLOBAL const u32 *in, u32 rounds) {
  u32 i = INDEX(x), h = in[i];
  for (u32 round = 0; round < rounds; round++) {
    h = (h ^ h >> 16) * 0x7feb352du;
    h = (h ^ h >> 15) * 0x846ca68bu + round;
    h ^= (u32)((u64)h * 0xd2511f53u >> 32);
  }
  out[i] = h;
}
