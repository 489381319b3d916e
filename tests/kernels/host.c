// Runs a kernel on the host. Each thread of a group is a coroutine that yields at barriers.
#include <ucontext.h>

#include "common.h"

enum { MAX_THREADS = 1024, STACK_BYTES = 32768 };

struct Axes host_thread, host_group, host_threads, host_groups;
static ucontext_t scheduler, threads[MAX_THREADS];
static char stacks[MAX_THREADS][STACK_BYTES];
static u32 current, at_barrier;
static void **arguments;

// Appended to this file with the kernel, which it calls with `arguments`.
void host_kernel(void);

void host_barrier(void) {
  at_barrier = 1;
  swapcontext(&threads[current], &scheduler);
}

static struct Axes split(u32 index, struct Axes size) {
  return (struct Axes){index % size.x, index / size.x % size.y, index / size.x / size.y};
}

void host_launch(void **given, const struct Axes *groups, const struct Axes *size) {
  arguments = given;
  host_groups = *groups;
  host_threads = *size;
  u32 count = size->x * size->y * size->z;
  for (u32 group = 0; group < groups->x * groups->y * groups->z; group++) {
    host_group = split(group, *groups);
    for (u32 i = 0; i < count; i++) {
      getcontext(&threads[i]);
      threads[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_BYTES};
      threads[i].uc_link = &scheduler;
      makecontext(&threads[i], host_kernel, 0);
    }
    do {
      at_barrier = 0;
      for (current = 0; current < count; current++) {
        host_thread = split(current, *size);
        swapcontext(&scheduler, &threads[current]);
      }
    } while (at_barrier);
  }
}
