// The caller's errno shows a failure on any thread, and is kept without one.
//
// SIZES: 1 7 37 101
#include "../test.h"
#include <errno.h>

KERNEL void roots(int n, const double *A, double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      B[i * n + j] = sqrt(A[i * n + j]);
}

KERNEL void powers(int n, const double *A, double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      B[i * n + j] = exp(-A[i * n + j]);
}

KERNEL void spread(int n, const int *values, int step, double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      B[i * n + j] = values[i * step] + j;
}

typedef void Kernel(int n, const double *A, double *B);

static void try_kernel(Kernel *kernel, int n, const double *A) {
  double *B = ALLOC(double, n *n);
  volatile int *error = &errno;
  *error = EINTR;
  kernel(n, A, B);
  printf("errno %d: ", *error);
  for (int i = 0; i < n * n; i++)
    if (isnan(B[i]))
      B[i] = NAN;
  PRINT_HASH(B, n * n);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  int failing_rows[] = {-1, n - 1, 0, -1, n / 2};
  for (int trial = 0; trial < 5; trial++) {
    double *A = random_matrix(n, n);
    for (int i = 0; i < n * n; i++)
      A[i] += 2;
    if (failing_rows[trial] >= 0)
      A[failing_rows[trial] * n] = -1e6;
    try_kernel(roots, n, A);
    try_kernel(powers, n, A);
    errno = EINTR;
    spread(n, &errno, opaque(0), A);
    PRINT_HASH(A, n * n);
  }
}
