#include "common.h"

KERNEL stencil(GLOBAL float *out, GLOBAL const float *in, i32 width, i32 height) {
  i32 x = INDEX(x), y = INDEX(y), at = y * width + x;
  if (x == 0 || y == 0 || x >= width - 1 || y >= height - 1) return;
  out[at] = 0.25f * (in[at - 1] + in[at + 1] + in[at - width] + in[at + width]) - in[at];
}
