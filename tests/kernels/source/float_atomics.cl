#include "common.h"

// The inputs are small whole numbers, so their sums are exact in any order.
KERNEL float_atomics(GLOBAL float *sums, GLOBAL const float *in) {
  SHARED float partial[8];
  u32 t = THREAD(x);
  if (t < 8) partial[t] = 0;
  BARRIER();
  ATOMIC(add, &partial[t & 7], in[INDEX(x)]);
  BARRIER();
  if (t < 8) ATOMIC(add, &sums[t], partial[t]);
}
