#include "common.h"

KERNEL uniform_arithmetic(GLOBAL u64 *out, GLOBAL const u32 *restrict table, u64 seed, u32 n) {
  u64 state = seed + GROUP(x);
  for (u32 k = 0; k < n; k++) {
    u32 entry = table[k];
    state = entry & 1 ? state * 6364136223846793005ul + entry : state >> 3 ^ (u64)entry << 29;
    state += MIN((i32)entry, (i32)state) + __builtin_popcount(entry) + entry / (k + 1);
  }
  out[INDEX(x)] = state + THREAD(x);
}
