#include "common.h"

KERNEL grid_3d(GLOBAL u32 *out) {
  u32 i = (INDEX(z) * GRID_SIZE(y) + INDEX(y)) * GRID_SIZE(x) + INDEX(x);
  out[i] = THREAD(x) | THREAD(y) << 5 | THREAD(z) << 10 | GROUP(x) << 15 | GROUP(y) << 20 | GROUP(z) << 25;
}
