#include "workloads.h"

// Flash attention for 32 queries of 64 features: two products in each round, with a running softmax between.
WORKLOAD(attention, 64, f16) {
  u32 at = THREAD(x) & 31, part = THREAD(x) >> 5;
  GLOBAL const f16x4 *queries = (GLOBAL const f16x4 *)a, *keys = (GLOBAL const f16x4 *)b, *values = keys + 4096;
  f16x4 query[8];
  UNROLLED(d, 8) query[d] = queries[16 * at + 2 * d + part];
  f32x16 sums[2] = {};
  f32 highest = -__builtin_inff(), total = 0;
  for (u32 first = 0; first < n; first += 32) {
    f32x16 scores = 0;
    UNROLLED(d, 8)
      scores = __builtin_amdgcn_mfma_f32_32x32x8f16(keys[16 * (first + at) + 2 * d + part], query[d], scores, 0, 0, 0);
    f32 peak = highest;
    UNROLLED(r, 16) {
      scores[r] = first + r / 4 * 8 + part * 4 + r % 4 <= at + 40 ? scores[r] * 0.125f : -__builtin_inff();
      peak = MAX(peak, scores[r]);
    }
    peak = MAX(peak, FROM_LANE(peak, THREAD(x) ^ 32));
    f32 fading = EXP(highest - peak);
    f16x4 weights[4];
    total *= fading, highest = peak;
    UNROLLED(r, 16) {
      f32 weight = EXP(scores[r] - peak);
      total += weight, weights[r / 4][r % 4] = weight;
    }
    UNROLLED(d, 2) {
      sums[d] *= fading;
      UNROLLED(k, 4) sums[d] = __builtin_amdgcn_mfma_f32_32x32x8f16(
          values[(32 * d + at) * (n / 4) + first / 4 + 2 * k + part], weights[k], sums[d], 0, 0, 0);
    }
  }
  f32 scale = 1 / (total + FROM_LANE(total, THREAD(x) ^ 32));
  UNROLLED(d, 2) UNROLLED(r, 16) out[64 * at + 32 * d + r / 4 * 8 + part * 4 + r % 4] = sums[d][r] * scale;
}
