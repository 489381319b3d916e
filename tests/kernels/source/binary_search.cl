#include "common.h"

KERNEL binary_search(GLOBAL u32 *out, GLOBAL const float *sorted, GLOBAL const float *keys, u32 n) {
  u32 i = INDEX(x), low = 0, high = n;
  while (low < high) {
    u32 middle = (low + high) / 2;
    if (sorted[middle] < keys[i]) low = middle + 1;
    else high = middle;
  }
  out[i] = low;
}
