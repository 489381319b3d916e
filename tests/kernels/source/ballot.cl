#include "common.h"

// Each thread learns how many before it, in its run of 32, hold an odd number, and what the first holds.
KERNEL ballot(GLOBAL u32 *out, GLOBAL const u32 *in) {
  u32 i = INDEX(x), x = in[i], lane = LANE();
  u32 odd = __builtin_amdgcn_ballot_w64(x & 1) >> (lane & 32);
  u32 first = __builtin_amdgcn_readfirstlane(x), later = __builtin_amdgcn_readlane(x, WAVE_SIZE - 32);
  out[i] = __builtin_popcount(odd & ((1u << (lane & 31)) - 1)) + (lane < 32 ? first : later);
}
