#include "common.h"

KERNEL scalar_arguments(GLOBAL double *out, i8 a, u16 b, i32 c, i64 d, float e, double f, u8 g) {
  u32 i = INDEX(x);
  out[i] = (double)(a * (i32)i + b + c / 7 + (d >> (g & 31))) + e * f;
}
