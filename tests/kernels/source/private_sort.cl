#include "common.h"

KERNEL private_sort(GLOBAL i32 *out, GLOBAL const i32 *in) {
  u32 i = INDEX(x);
  i32 items[8];
  for (i32 k = 0; k < 8; k++) {
    i32 item = in[8 * i + k], at = k;
    for (; at > 0 && items[at - 1] > item; at--) items[at] = items[at - 1];
    items[at] = item;
  }
  for (u32 k = 0; k < 8; k++) out[8 * i + k] = items[k];
}
