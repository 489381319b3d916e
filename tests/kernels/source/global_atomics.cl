#include "common.h"

KERNEL global_atomics(GLOBAL i32 *words, GLOBAL u64 *total, GLOBAL const i32 *in) {
  i32 x = in[INDEX(x)];
  ATOMIC(min, &words[0], x);
  ATOMIC(max, (GLOBAL u32 *)&words[1], (u32)x);
  ATOMIC(xor, &words[2 + (x & 1)], x);
  ATOMIC(or, &words[4], x & x >> 9 & x >> 17 & 0x1234);
  ATOMIC(sub, &words[5], x >> 12);
  ATOMIC(add, total, (u64)(u32)x << 8);
}
