#include "common.h"

KERNEL gcd(GLOBAL u32 *out, GLOBAL const u32 *first, GLOBAL const u32 *second) {
  u32 i = INDEX(x), a = first[i], b = second[i];
  while (b) {
    u32 rest = a % b;
    a = b;
    b = rest;
  }
  out[i] = a;
}
