#include "common.h"

KERNEL arg_max(GLOBAL u32 *out, GLOBAL const double *in) {
  SHARED double best[128];
  SHARED u16 place[128];
  u32 t = THREAD(x);
  best[t] = in[INDEX(x)];
  place[t] = t;
  for (u32 stride = 64; stride; stride /= 2) {
    BARRIER();
    if (t < stride && best[t + stride] > best[t]) best[t] = best[t + stride], place[t] = place[t + stride];
  }
  if (t == 0) out[GROUP(x)] = place[0];
}
