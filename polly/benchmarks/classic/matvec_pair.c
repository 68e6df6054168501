// u += A x and v += A^T y, in two nests.
#include "../harness.h"

KERNEL void kernel(int m, int n, const double *A, const double *x,
                   const double *y, double *u, double *v) {
  for (int row = 0; row < m; row++)
    for (int column = 0; column < n; column++)
      u[row] += A[row * n + column] * x[column];
  for (int column = 0; column < n; column++)
    for (int row = 0; row < m; row++)
      v[column] += A[row * n + column] * y[row];
}

int main(int argc, char **argv) {
  int m = size_argument(argc, argv, 3900), n = m + m / 19;
  double *A = random_matrix(m, n), *x = random_doubles(n),
         *y = random_doubles(m);
  double *u = result_vector(m), *v = result_vector(n);
  while (next_run())
    kernel(m, n, A, x, y, u, v);
  return report();
}
