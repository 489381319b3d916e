#include "common.h"

KERNEL collatz(GLOBAL u32 *steps, GLOBAL const u32 *start) {
  u32 i = INDEX(x), count = 0;
  for (u32 x = start[i]; x != 1 && count < 40; count++) x = x & 1 ? 3 * x + 1 : x / 2;
  steps[i] = count;
}
