#include "common.h"

struct Particle { float position[3], mass; i16 charge; u8 kind, alive; };

KERNEL structures(GLOBAL struct Particle *particles, float step) {
  struct Particle p = particles[INDEX(x)];
  for (u32 axis = 0; axis < 3; axis++) p.position[axis] += step * p.mass * (p.charge >> 4 * axis);
  p.alive = p.kind & 1 && p.position[0] > 0;
  particles[INDEX(x)] = p;
}
