// A nest takes its bound or its pointer from where an earlier nest stopped.
#include "test.h"

KERNEL void continue_rows(long n, long m, double *A, double *B, double *C) {
  long i = 0;
  do {
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
    i++;
  } while (i < m);
  for (; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        C[i * n + j] -= A[i * n + k] * B[k * n + j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 101);
  double *A = random_matrix(n, n), *B = random_matrix(n, n),
         *C = random_matrix(n, n);
  continue_rows(opaque(n), opaque(n / 2), A, B, C);
  PRINT_HASH(C, n * n);
}
