#include "common.h"

CONSTANT u16 primes[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};

KERNEL lookup_table(GLOBAL u32 *out, GLOBAL const u32 *in) {
  u32 i = INDEX(x);
  out[i] = primes[in[i] & 15] * primes[GROUP(x) & 15];
}
