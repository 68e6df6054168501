// Peaceman-Rachford steps for the heat equation: the Thomas algorithm along
// rows, then along columns, with two work vectors reused by every line.
#include "../harness.h"

KERNEL void kernel(int steps, int n, double r, double u[n][n],
                   double half[n][n], double *upper, double *rhs) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) {
      upper[0] = 0;
      rhs[0] = half[i][0];
      for (int j = 1; j < n - 1; j++) {
        double pivot = 1 + 2 * r + r * upper[j - 1];
        double source = (1 - 2 * r) * u[i][j] + r * (u[i - 1][j] + u[i + 1][j]);
        upper[j] = -r / pivot;
        rhs[j] = (source + r * rhs[j - 1]) / pivot;
      }
      for (int j = n - 2; j > 0; j--)
        half[i][j] = rhs[j] - upper[j] * half[i][j + 1];
    }
    for (int j = 1; j < n - 1; j++) {
      upper[0] = 0;
      rhs[0] = u[0][j];
      for (int i = 1; i < n - 1; i++) {
        double pivot = 1 + 2 * r + r * upper[i - 1];
        double source =
            (1 - 2 * r) * half[i][j] + r * (half[i][j - 1] + half[i][j + 1]);
        upper[i] = -r / pivot;
        rhs[i] = (source + r * rhs[i - 1]) / pivot;
      }
      for (int i = n - 2; i > 0; i--)
        u[i][j] = rhs[i] - upper[i] * u[i + 1][j];
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1000), steps = n / 70 + 3;
  void *u = result_matrix(n, n), *half = result_matrix(n, n);
  double *upper = result_vector(n), *rhs = result_vector(n);
  double r = 0.4 + 0.1 * rand_double();
  while (next_run())
    kernel(steps, n, r, u, half, upper, rhs);
  return report();
}
