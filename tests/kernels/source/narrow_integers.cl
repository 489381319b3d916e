#include "common.h"

KERNEL narrow_integers(GLOBAL i8 *bytes, GLOBAL u16 *shorts, GLOBAL const i8 *a, GLOBAL const u8 *b,
                       GLOBAL const i16 *c) {
  u32 i = INDEX(x);
  bytes[i] = (i8)(a[i] * b[i] + (c[i] >> 5));
  shorts[i] = (u16)(c[i] < a[i] ? c[i] * 3 - b[i] : (u16)c[i] >> (b[i] & 7));
}
