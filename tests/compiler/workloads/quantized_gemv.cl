#include "workloads.h"

// Weights of four bits, with a scale for each 32, times a vector of halves; then SiLU.
WORKLOAD(quantized_gemv, 64, f16) {
  u32 row = INDEX(x);
  f32 sum = 0;
  for (u32 block = 0; block < n / 8; block++) {
    u32x4 packed = ((GLOBAL const u32x4 *)a)[row * (n / 8) + block];
    f32 part = 0;
    UNROLLED(i, 32) part += ((i32)(packed[i / 8] >> i % 8 * 4 & 15) - 8) * (f32)b[32 * block + i];
    sum += part * b[4096 + row * (n / 8) + block] / 64;
  }
  out[row] = sum / (1 + EXP(-sum));
}
