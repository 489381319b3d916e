#include "common.h"

KERNEL bitonic_sort(GLOBAL i32 *data) {
  SHARED i32 items[128];
  u32 t = THREAD(x);
  items[t] = data[INDEX(x)];
  for (u32 size = 2; size <= 128; size *= 2)
    for (u32 distance = size / 2; distance; distance /= 2) {
      BARRIER();
      u32 other = t ^ distance;
      if (other > t && (items[t] > items[other]) == !(t & size)) {
        i32 mine = items[t];
        items[t] = items[other];
        items[other] = mine;
      }
    }
  BARRIER();
  data[INDEX(x)] = items[t];
}
