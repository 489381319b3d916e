#include "common.h"

KERNEL mandelbrot(GLOBAL u8 *out, float step, u32 limit) {
  float cx = INDEX(x) * step - 2.0f, cy = INDEX(y) * step - 1.0f, x = 0, y = 0;
  u32 count = 0;
  for (; count < limit && x * x + y * y <= 4.0f; count++) {
    float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
  }
  out[INDEX(y) * GRID_SIZE(x) + INDEX(x)] = count;
}
