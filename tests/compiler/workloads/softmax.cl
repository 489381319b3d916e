#include "workloads.h"

// One row for each work-group, in registers, with masked loads.
WORKLOAD(softmax, 256, f16) {
  SHARED f32 partial[8];
  u32 t = THREAD(x), length = 14 * n + 3, start = GROUP(x) * length;
  f32 x[4], peak = -__builtin_inff(), total = 0;
  UNROLLED(i, 4) x[i] = t + 256 * i < length ? a[start + t + 256 * i] : -__builtin_inff(), peak = MAX(peak, x[i]);
  peak = wave_max(peak);
  if (!LANE()) partial[t / WAVE_SIZE] = peak;
  BARRIER();
  UNROLLED(i, 256 / WAVE_SIZE) peak = MAX(peak, partial[i]);
  UNROLLED(i, 4) total += x[i] = EXP(x[i] - peak);
  total = wave_sum(total);
  BARRIER();
  if (!LANE()) partial[t / WAVE_SIZE] = total;
  BARRIER();
  total = 0;
  UNROLLED(i, 256 / WAVE_SIZE) total += partial[i];
  UNROLLED(i, 4) if (t + 256 * i < length) out[start + t + 256 * i] = x[i] / total;
}
