#include "workloads.h"

// 3 x 3 with padding, four outputs for each lane, and indices taken apart by division.
WORKLOAD(convolution, 128, f16) {
  i32 width = n / 4 + 1, height = n / 8, x = INDEX(x) % width, y = INDEX(x) / width % height;
  f32 sums[4] = {};
  for (i32 channel = 0; channel < n / 16; channel++)
    for (i32 dy = -1; dy <= 1; dy++)
      for (i32 dx = -1; dx <= 1; dx++) {
        bool is_inside = x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height;
        f32 pixel = is_inside ? a[(channel * height + y + dy) * width + x + dx] : 0;
        UNROLLED(k, 4) sums[k] += pixel * b[((channel * 3 + dy + 1) * 3 + dx + 1) * 4 + k];
      }
  UNROLLED(k, 4) out[4 * INDEX(x) + k] = sums[k];
}
