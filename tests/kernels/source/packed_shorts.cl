#include "common.h"

KERNEL packed_shorts(GLOBAL i16x2 *out, GLOBAL const i16x2 *a,
                     GLOBAL const i16x2 *b) {
  u32 i = INDEX(x);
  out[i] = MAX(a[i] * b[i].yx + (a[i] >> 3), b[i] - a[i].xx);
}
