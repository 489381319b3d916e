#include "common.h"

KERNEL packed_halves(GLOBAL f16x2 *out, GLOBAL const f16x2 *a,
                     GLOBAL const f16x2 *b) {
  u32 i = INDEX(x);
  f16x2 product = a[i] * b[i].yx;
  out[i] = product - a[i].yy;
}
