// Solves A x = b in place: Doolittle's LU with a scalar accumulator, then both
// substitutions.
#include "../harness.h"

KERNEL void kernel(int n, double *A, double *x) {
  double sum;
  for (int k = 0; k < n; k++) {
    for (int j = k; j < n; j++) {
      sum = A[k * n + j];
      for (int p = 0; p < k; p++)
        sum -= A[k * n + p] * A[p * n + j];
      A[k * n + j] = sum;
    }
    for (int i = k + 1; i < n; i++) {
      sum = A[i * n + k];
      for (int p = 0; p < k; p++)
        sum -= A[i * n + p] * A[p * n + k];
      A[i * n + k] = sum / A[k * n + k];
    }
  }
  for (int i = 0; i < n; i++) {
    sum = x[i];
    for (int j = 0; j < i; j++)
      sum -= A[i * n + j] * x[j];
    x[i] = sum;
  }
  for (int i = n - 1; i >= 0; i--) {
    sum = x[i];
    for (int j = i + 1; j < n; j++)
      sum -= A[i * n + j] * x[j];
    x[i] = sum / A[i * n + i];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1100);
  double *A = dominant_matrix(n), *x = result_vector(n);
  RESULT(A, (size_t)n * n);
  while (next_run())
    kernel(n, A, x);
  return report();
}
