#include "common.h"

// Sums each run of 32 threads, so the answer is the same for both wave sizes.
KERNEL wave_shuffle(GLOBAL i32 *out, GLOBAL const i32 *in) {
  i32 sum = in[INDEX(x)];
  sum += __builtin_amdgcn_ds_swizzle(sum, 0x041f);
  for (u32 distance = 2; distance < 32; distance *= 2)
    sum += __builtin_amdgcn_ds_bpermute((LANE() ^ distance) * 4, sum);
  out[INDEX(x)] = sum;
}
