#include "workloads.h"

#ifdef __GFX12__
typedef f16x8 Factor;
#define WMMA __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#define FACTOR(from, row, k) ((GLOBAL const Factor *)(from + (row) * n + k))[THREAD(x) >> 4]
#else
typedef f16x16 Factor;
#define WMMA __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#define FACTOR(from, row, k) *(GLOBAL const Factor *)(from + (row) * n + k)
#endif

// One wave keeps 4 x 4 tiles of 16 x 16.
WORKLOAD(gemm_wmma, 32, f16) {
  u32 at = THREAD(x) & 15;
  f32x8 sums[4][4] = {};
  for (u32 k = 0; k < n; k += 16)
    UNROLLED(i, 4) UNROLLED(j, 4) sums[i][j] = WMMA(FACTOR(a, 16 * i + at, k), FACTOR(b, 16 * j + at, k), sums[i][j]);
  UNROLLED(i, 4) UNROLLED(j, 4) UNROLLED(r, 8) out[(16 * i + 2 * r + (THREAD(x) >> 4)) * 64 + 16 * j + at] = sums[i][j][r];
}
