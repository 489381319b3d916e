#include "common.h"

// Multiplication commutes, so the order in which threads win does not matter.
KERNEL compare_exchange(GLOBAL u32 *products, GLOBAL const u32 *in) {
  u32 i = INDEX(x), seen = 0;
  while (!__atomic_compare_exchange_n(&products[i & 15], &seen, seen * (in[i] | 1), 0, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
  }
}
