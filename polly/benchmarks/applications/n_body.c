// Gravitational accelerations by direct summation over an array of structs.
#include "../harness.h"

typedef struct {
  double position[3], acceleration[3], mass;
} Body;

KERNEL void kernel(Body *bodies, int count, double softening) {
  for (int i = 0; i < count; i++) {
    double pull[3] = {0, 0, 0};
    for (int j = 0; j < count; j++) {
      if (j == i)
        continue;
      double offset[3], squared = softening;
      for (int axis = 0; axis < 3; axis++) {
        offset[axis] = bodies[j].position[axis] - bodies[i].position[axis];
        squared += offset[axis] * offset[axis];
      }
      double strength = bodies[j].mass / (squared * sqrt(squared));
      for (int axis = 0; axis < 3; axis++)
        pull[axis] += strength * offset[axis];
    }
    memcpy(bodies[i].acceleration, pull, sizeof pull);
  }
}

int main(int argc, char **argv) {
  int count = size_argument(argc, argv, 8000);
  Body *bodies = ALLOC_RESULT(Body, count);
  for (int i = 0; i < count; i++) {
    for (int axis = 0; axis < 3; axis++)
      bodies[i].position[axis] = rand_double();
    bodies[i].mass = 2 + rand_double();
  }
  while (next_run())
    kernel(bodies, count, 1e-4);
  return report();
}
