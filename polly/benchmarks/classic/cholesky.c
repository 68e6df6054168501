// A = L L^T in place, column by column.
#include "../harness.h"

KERNEL void kernel(int n, double A[n][n]) {
  for (int j = 0; j < n; j++) {
    for (int k = 0; k < j; k++)
      A[j][j] -= A[j][k] * A[j][k];
    A[j][j] = sqrt(A[j][j]);
    for (int i = j + 1; i < n; i++) {
      for (int k = 0; k < j; k++)
        A[i][j] -= A[i][k] * A[j][k];
      A[i][j] /= A[j][j];
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1400);
  double *A = dominant_matrix(n);
  RESULT(A, (size_t)n * n);
  while (next_run())
    kernel(n, (void *)A);
  return report();
}
