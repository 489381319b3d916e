#include "common.h"

KERNEL vector_add(GLOBAL i32 *out, GLOBAL const i32 *a, GLOBAL const i32 *b) {
  u32 i = INDEX(x);
  out[i] = a[i] + b[i];
}
