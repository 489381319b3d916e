#include "common.h"

KERNEL conversions(GLOBAL float *floats, GLOBAL i64 *integers, GLOBAL const float *a, GLOBAL const i64 *b) {
  u32 i = INDEX(x);
  floats[4 * i] = (float)b[i];
  floats[4 * i + 1] = (float)(u32)b[i] + (float)(i32)(b[i] >> 32);
  floats[4 * i + 2] = (float)((double)(u64)b[i] * a[i]);
  floats[4 * i + 3] = (float)(u8)(b[i] >> 8) - (float)(u8)(b[i] >> 24);
  integers[3 * i] = (i32)(a[i] * 1000.0f) + (i64)(u32)__builtin_fabsf(a[i] * 1e6f);
  integers[3 * i + 1] = (i64)(a[i] * 1e12f);
  integers[3 * i + 2] = (i64)(a[i] * 1e15);
}
