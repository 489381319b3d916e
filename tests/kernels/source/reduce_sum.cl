#include "common.h"

KERNEL reduce_sum(GLOBAL float *out, GLOBAL const float *in) {
  SHARED float partial[256];
  u32 t = THREAD(x);
  partial[t] = in[INDEX(x)];
  for (u32 stride = GROUP_SIZE(x) / 2; stride; stride /= 2) {
    BARRIER();
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) out[GROUP(x)] = partial[0];
}
