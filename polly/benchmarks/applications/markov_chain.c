// Squares a transition matrix held as double **, each row allocated separately.
#include "../harness.h"

KERNEL void kernel(double **step, double **two_steps, int states) {
  for (int from = 0; from < states; from++)
    for (int to = 0; to < states; to++) {
      two_steps[from][to] = 0.0;
      for (int via = 0; via < states; via++)
        two_steps[from][to] += step[from][via] * step[via][to];
    }
}

int main(int argc, char **argv) {
  int states = size_argument(argc, argv, 710);
  double **step = ALLOC(double *, states),
         **two_steps = ALLOC(double *, states);
  for (int from = 0; from < states; from++) {
    step[from] = ALLOC(double, states);
    two_steps[from] = ALLOC_RESULT(double, states);
    for (int to = 0; to < states; to++)
      step[from][to] = (1 + rand_double()) / states;
  }
  while (next_run())
    kernel(step, two_steps, states);
  return report();
}
