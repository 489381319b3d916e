#include "workloads.h"

// Four waves share tiles in LDS, fetch the next ones while they multiply, and end with a bias and a ReLU.
WORKLOAD(gemm_staged, 256, f16) {
  SHARED f16x4 left[256][5], right[256][5];
  u32 t = THREAD(x), at = t & 15, part = t >> 4 & 3, row = (t >> 7) * 128, column = (t >> 6 & 1) * 128;
  GLOBAL const f16x16 *from_a = (GLOBAL const f16x16 *)(a + t * n), *from_b = (GLOBAL const f16x16 *)(b + t * n);
  f32x4 sums[8][8] = {};
  f16x16 next_a = from_a[0], next_b = from_b[0];
  for (u32 k = 1; k <= n / 16; k++) {
    left[t][0] = next_a.s0123, left[t][1] = next_a.s4567, left[t][2] = next_a.s89ab, left[t][3] = next_a.scdef;
    right[t][0] = next_b.s0123, right[t][1] = next_b.s4567, right[t][2] = next_b.s89ab, right[t][3] = next_b.scdef;
    BARRIER();
    if (k < n / 16) next_a = from_a[k], next_b = from_b[k];
    UNROLLED(i, 8) UNROLLED(j, 8)
      sums[i][j] = __builtin_amdgcn_mfma_f32_16x16x16f16(
          left[row + 16 * i + at][part], right[column + 16 * j + at][part], sums[i][j], 0, 0, 0);
    BARRIER();
  }
  UNROLLED(j, 8) {
    f32 bias = b[column + 16 * j + at];
    UNROLLED(i, 8) UNROLLED(r, 4)
      out[(row + 16 * i + 4 * part + r) * 256 + column + 16 * j + at] = MAX(sums[i][j][r] + bias, 0.0f);
  }
}
