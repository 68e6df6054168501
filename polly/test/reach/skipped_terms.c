// Sums that skip terms, on dense and sparse data. A skipped term must not be
// added as a zero: the operand may be infinite, and the sum a negative zero.
//
// SIZES: 0 1 2 9 37 130
// EXPECT-RUNS: fast overlap
#include "../test.h"
#include <math.h>

KERNEL void product(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      if (A[i * n + k] != 0)
        for (int j = 0; j < n; j++)
          C[i * n + j] += A[i * n + k] * B[k * n + j];
}

KERNEL void substitute(int n, const double *L, const double *unused,
                       double *X) {
  (void)unused;
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++)
      if (L[i * n + k] != 0)
        for (int j = 0; j < n; j++)
          X[i * n + j] -= L[i * n + k] * X[k * n + j];
}

// The nest changes what its test reads.
KERNEL void eliminate(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      if (C[i * n + k] > 0)
        for (int j = 0; j < n; j++)
          C[i * n + j] -= A[i * n + k] * B[k * n + j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), cells = n * n;
  void (*kernels[])(int, const double *, const double *,
                    double *) = {product, substitute, eliminate};
  // No zeros, one in the last row, a half, most and all.
  for (int kept = 0; kept < 5; kept++)
    for (int which = 0; which < 3; which++) {
      double *A = random_matrix(n + 1, n), *B = random_matrix(n, n),
             *C = random_matrix(n, n);
      for (int at = 0; at < cells; at++) {
        int draw = at * 7919 % 101;
        int is_zero[] = {0, at == cells - n, draw < 50, draw < 95, 1};
        A[at] = is_zero[kept] ? 0 : A[at] / n;
        C[at] = draw % 7 ? C[at] : -0.0;
      }
      if (kept == 4 && n)
        B[cells / 2] = INFINITY;
      kernels[which](n, A, B, C);
      PRINT_HASH(C, cells);
      if (kept < 4 && n < 10) {
        kernels[which](n, A, B, A + n / 2);
        PRINT_HASH(A, cells + n);
      }
    }
}
