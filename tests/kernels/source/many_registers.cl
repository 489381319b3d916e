#include "common.h"

KERNEL many_registers(GLOBAL float *out, GLOBAL const float *in, u32 rounds) {
  u32 i = INDEX(x);
  float state[24];
#pragma unroll
  for (u32 k = 0; k < 24; k++) state[k] = in[k * GRID_SIZE(x) + i];
  for (u32 round = 0; round < rounds; round++) {
#pragma unroll
    for (u32 k = 0; k < 24; k++) state[k] = __builtin_fmaf(state[(k + 7) % 24], 0.37f, -state[k]);
  }
#pragma unroll
  for (u32 k = 0; k < 24; k++) out[k * GRID_SIZE(x) + i] = state[k];
}
