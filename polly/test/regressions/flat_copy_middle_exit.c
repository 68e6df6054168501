// A flat loop that is left halfway runs its first half once more.
//
// NEVER-RUNS: the guard has to find that the last half lies beyond the rows
// EXPECT-RUNS: shape
#include "test.h"

KERNEL void kernel(long steps, long n, long m, double *restrict A,
                   double *restrict B) {
  for (long t = 0; t < steps; t++) {
    for (long i = 1; i < n - 1; i++)
      for (long j = 1; j < m - 1; j++)
        B[i * m + j] = A[(i - 1) * m + j] + A[(i + 1) * m + j] * 0.5;
    for (long k = 0;; k++) {
      A[k] = B[k] * 0.5;
      if (k >= n * m)
        break;
      B[k] += 1;
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *A = random_matrix(n + 1, n), *B = random_matrix(n + 1, n);
  kernel(opaque(5), opaque(n), opaque(n), A, B);
  PRINT_HASH(A, n * n + 1);
  PRINT_HASH(B, n * n + 1);
}
