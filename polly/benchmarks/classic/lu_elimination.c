// LU without pivoting by Gaussian elimination: each pivot updates the trailing
// matrix.
#include "../harness.h"

KERNEL void kernel(int n, double A[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      A[i][k] /= A[k][k];
      for (int j = k + 1; j < n; j++)
        A[i][j] -= A[i][k] * A[k][j];
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1500);
  double *A = dominant_matrix(n);
  RESULT(A, (size_t)n * n);
  while (next_run())
    kernel(n, (void *)A);
  return report();
}
