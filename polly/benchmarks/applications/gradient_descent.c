// Least squares by gradient descent: each step passes over the samples twice.
#include "../harness.h"

KERNEL void kernel(int steps, int m, int n, double rate, double X[m][n],
                   const double *y, double *w, double *error,
                   double *gradient) {
  for (int step = 0; step < steps; step++) {
    for (int j = 0; j < n; j++)
      gradient[j] = 0;
    for (int i = 0; i < m; i++) {
      double guess = 0;
      for (int j = 0; j < n; j++)
        guess += X[i][j] * w[j];
      error[i] = guess - y[i];
    }
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        gradient[j] += X[i][j] * error[i];
    for (int j = 0; j < n; j++)
      w[j] -= rate * gradient[j];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1500), m = 4 * n + 1;
  void *X = random_matrix(m, n);
  double *y = random_doubles(m), *w = result_vector(n);
  double *error = result_vector(m), *gradient = result_vector(n);
  while (next_run())
    kernel(n / 100 + 2, m, n, 0.5 / m, X, y, w, error, gradient);
  return report();
}
