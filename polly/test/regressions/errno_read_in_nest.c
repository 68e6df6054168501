// A nest that reads errno sees what the calls before the read have set.
//
// NEVER-RUNS: the guard has to find that the calls set what the nest reads
// EXPECT-RUNS: overlap
#include "test.h"
#include <errno.h>
#include <math.h>

KERNEL void record(int n, double *A, double *B, double *Seen) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      B[i * n + j] = sqrt(A[i * n + j]);
      Seen[i * n + j] = errno;
    }
}

KERNEL void skip_after_error(int n, double *A, double *B, double *C) {
  errno = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      B[i * n + j] = log(A[i * n + j]);
      if (!errno)
        C[i * n + j] += 1;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 600);
  double *A = random_matrix(n, n), *B = random_matrix(n, n),
         *Seen = random_matrix(n, n), *C = random_matrix(n, n);
  for (int i = 0; i < n * n; i++)
    A[i] = fabs(A[i]) + 1;
  A[n * (n / 2) + n / 2] = -1;
  errno = 0;
  record(n, A, B, Seen);
  skip_after_error(n, A, B, C);
  PRINT_HASH(Seen, n * n);
  PRINT_HASH(C, n * n);
}
