#include "common.h"

KERNEL generic_pointers(GLOBAL u32 *data, GLOBAL const u32 *choices) {
  SHARED u32 shared[64];
  u32 i = INDEX(x), own = i * 3, choice = choices[i] % 3;
  shared[THREAD(x)] = i * 5;
  u32 *pointer = choice == 0 ? (u32 *)&data[i] : choice == 1 ? (u32 *)&shared[THREAD(x)] : (u32 *)&own;
  *pointer += 100;
  data[i] ^= own + (shared[THREAD(x)] << 16);
}
