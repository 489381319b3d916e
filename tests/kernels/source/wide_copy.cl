#include "common.h"

KERNEL wide_copy(GLOBAL u32x4 *out, GLOBAL const u32x4 *in) {
  u32 i = INDEX(x);
  out[i] = in[i].wzyx + in[i ^ 1].xxzz;
}
