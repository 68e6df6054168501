// A += U V^T for U and V of two columns, then y = A^T x and z = A y.
#include "../harness.h"

KERNEL void kernel(int n, double A[n][n], double U[2][n], double V[2][n],
                   const double *x, double *y, double *z) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] += U[0][i] * V[0][j] + U[1][i] * V[1][j];
  for (int j = 0; j < n; j++) {
    y[j] = 0;
    for (int i = 0; i < n; i++)
      y[j] += A[i][j] * x[i];
  }
  for (int i = 0; i < n; i++) {
    z[i] = 0;
    for (int j = 0; j < n; j++)
      z[i] += A[i][j] * y[j];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 3900);
  void *A = result_matrix(n, n), *U = random_matrix(2, n),
       *V = random_matrix(2, n);
  double *x = random_doubles(n), *y = result_vector(n), *z = result_vector(n);
  while (next_run())
    kernel(n, A, U, V, x, y, z);
  return report();
}
