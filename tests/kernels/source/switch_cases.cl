#include "common.h"

KERNEL switch_cases(GLOBAL u32 *out, GLOBAL const u32 *in) {
  u32 i = INDEX(x), x = in[i];
  switch (x % 7) {
  case 0: x += in[i ^ 1]; break;
  case 1: x *= 5;  // falls through
  case 2: x ^= 0xabcdef; break;
  case 4: out[i] = 4; return;
  case 5: x = in[x >> 26] >> 3; break;
  default: x = ~x;
  }
  out[i] = x;
}
