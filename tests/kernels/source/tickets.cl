#include "common.h"

// Whichever thread draws a ticket, each is drawn once.
KERNEL tickets(GLOBAL u32 *next, GLOBAL u32 *drawn, GLOBAL const u32 *in) {
  if (in[INDEX(x)] % 3 == 0) return;
  u32 ticket = ATOMIC(add, next, 1);
  drawn[ticket] += ticket + 1;
}
