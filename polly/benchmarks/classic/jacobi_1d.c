// Jacobi iteration for Poisson's equation on a line, copying back after each
// step. From 10 up, the size counts thousands of points.
#include "../harness.h"

KERNEL void kernel(int steps, int n, const double *f, double *u, double *next) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      next[i] = 0.5 * (u[i - 1] + u[i + 1] - f[i]);
    for (int i = 1; i < n - 1; i++)
      u[i] = next[i];
  }
}

int main(int argc, char **argv) {
  int size = size_argument(argc, argv, 2000);
  int n = size < 10 ? size : 1000 * size, steps = size / 20 + 3;
  double *f = random_doubles(n), *u = result_vector(n),
         *next = result_vector(n);
  while (next_run())
    kernel(steps, n, f, u, next);
  return report();
}
