#include "common.h"

KERNEL sparse_product(GLOBAL float *y, GLOBAL const i32 *starts, GLOBAL const i32 *columns,
                      GLOBAL const float *values, GLOBAL const float *x) {
  u32 row = INDEX(x);
  float sum = 0;
  for (i32 k = starts[row]; k < starts[row + 1]; k++) sum = __builtin_fmaf(values[k], x[columns[k]], sum);
  y[row] = sum;
}
