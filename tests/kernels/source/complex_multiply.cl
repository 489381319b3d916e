#include "common.h"

KERNEL complex_multiply(GLOBAL f32x2 *out, GLOBAL const f32x2 *a,
                        GLOBAL const f32x2 *b) {
  u32 i = INDEX(x);
  f32x2 turned = {-b[i].y, b[i].x};
  out[i] = a[i].xx * b[i] + a[i].yy * turned;
}
