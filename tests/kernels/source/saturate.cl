#include "common.h"

KERNEL saturate(GLOBAL i32 *out, GLOBAL const i32 *a, GLOBAL const i32 *b) {
  u32 i = INDEX(x);
  out[4 * i] = __builtin_elementwise_add_sat(a[i], b[i]);
  out[4 * i + 1] = __builtin_elementwise_sub_sat((u32)a[i], (u32)b[i]);
  out[4 * i + 2] = MIN(MAX(a[i] >> 20, -100), 900);
  out[4 * i + 3] = __builtin_abs(a[i] >> 1) + MAX(MAX(a[i], b[i]), (i32)i) / 4;
}
