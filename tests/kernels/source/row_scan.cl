#include "common.h"

// An inclusive scan of each row of 16 lanes, by DPP's row_shr.
KERNEL row_scan(GLOBAL i32 *out, GLOBAL const i32 *in) {
  i32 sum = in[INDEX(x)];
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x111, 0xf, 0xf, 1);
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x112, 0xf, 0xf, 1);
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x114, 0xf, 0xe, 0);
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x118, 0xf, 0xc, 0);
  out[INDEX(x)] = sum;
}
