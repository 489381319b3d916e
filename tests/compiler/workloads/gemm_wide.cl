#include "workloads.h"

// One wave keeps 3 x 6 tiles of 32 x 32: 288 sums in each lane, which VGPRs alone cannot hold.
WORKLOAD(gemm_wide, 64, f16) {
  u32 at = THREAD(x) & 31, part = THREAD(x) >> 5;
  GLOBAL const f16x4 *left = (GLOBAL const f16x4 *)a, *right = (GLOBAL const f16x4 *)b;
  f32x16 sums[3][6] = {};
  for (u32 k = 0; k < n / 4; k += 2) {
    f16x4 rows[3], columns[6];
    UNROLLED(i, 3) rows[i] = left[(32 * i + at) * (n / 4) + k + part];
    UNROLLED(j, 6) columns[j] = right[(32 * j + at) * (n / 4) + k + part];
    UNROLLED(i, 3) UNROLLED(j, 6)
      sums[i][j] = __builtin_amdgcn_mfma_f32_32x32x8f16(rows[i], columns[j], sums[i][j], 0, 0, 0);
  }
  UNROLLED(i, 3) UNROLLED(j, 6) UNROLLED(r, 16)
    out[(32 * i + r / 4 * 8 + part * 4 + r % 4) * 192 + 32 * j + at] = sums[i][j][r];
}
