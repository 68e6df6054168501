// A work array keeps the values of the iteration that leaves a loop halfway.
#include "test.h"

KERNEL void kernel(int n, double *restrict A, double *restrict B,
                   double *restrict C, double *restrict Work) {
  for (int i = 0;; i++) {
    for (int j = 0; j < n; j++) {
      Work[j] = 0;
      for (int k = 0; k < n; k++)
        Work[j] += A[i * n + k] * B[k * n + j];
    }
    if (i >= n - 1)
      break;
    for (int j = 0; j < n; j++)
      C[i * n + j] = Work[j];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 101);
  double *A = random_matrix(n, n), *B = random_matrix(n, n),
         *C = random_matrix(n, n), *Work = random_matrix(1, n);
  kernel(opaque(n), A, B, C, Work);
  PRINT_HASH(C, n * n);
  PRINT_HASH(Work, n);
}
