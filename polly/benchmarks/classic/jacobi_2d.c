// Jacobi iteration for Laplace's equation, two sweeps a step so that no buffer
// is copied.
#include "../harness.h"

static inline void sweep(int n, double from[n][n], double to[n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] +
                         from[i][j + 1]);
}

KERNEL void kernel(int steps, int n, double u[n][n], double v[n][n]) {
  for (int t = 0; t < steps; t++) {
    sweep(n, u, v);
    sweep(n, v, u);
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 2100), steps = n / 60 + 5;
  void *u = result_matrix(n, n), *v = result_matrix(n, n);
  while (next_run())
    kernel(steps, n, u, v);
  return report();
}
