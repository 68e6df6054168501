// Solves U x = b in place by back substitution, with both loops counting down.
#include "../harness.h"

KERNEL void kernel(int n, double U[n][n], double *x) {
  for (int i = n - 1; i >= 0; i--) {
    for (int j = n - 1; j > i; j--)
      x[i] -= U[i][j] * x[j];
    x[i] /= U[i][i];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 4100);
  void *U = dominant_matrix(n);
  double *x = result_vector(n);
  while (next_run())
    kernel(n, U, x);
  return report();
}
