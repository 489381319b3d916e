#include "common.h"

KERNEL transpose(GLOBAL u16 *out, GLOBAL const u16 *in) {
  SHARED u16 tile[16][17];
  tile[THREAD(y)][THREAD(x)] = in[INDEX(y) * GRID_SIZE(x) + INDEX(x)];
  BARRIER();
  out[(GROUP(x) * 16 + THREAD(y)) * GRID_SIZE(y) + GROUP(y) * 16 + THREAD(x)] = tile[THREAD(x)][THREAD(y)];
}
