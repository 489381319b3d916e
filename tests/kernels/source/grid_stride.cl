#include "common.h"

KERNEL grid_stride(GLOBAL float *out, GLOBAL const float *in, u64 n) {
  for (u64 i = INDEX(x); i < n; i += GRID_SIZE(x)) out[i] = in[i] * 0.5f - 3.0f;
}
