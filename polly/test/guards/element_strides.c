// The new code takes the stride of a vector to be one. Others, and stores that
// overlap, run the original loops.
//
// SIZES: 0 1 2 37 101
// EXPECT-RUNS: fast overlap
#include "../test.h"

KERNEL void column_sums(int n, const double *A, double *y, long stride) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[j * stride] += A[i * n + j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *A = random_matrix(n, n), *y = random_matrix(4, n);
  for (long stride = -2; stride <= 2; stride++) {
    column_sums(n, A, y + 2 * n, opaque(stride));
    PRINT_HASH(y, 4 * n);
  }
  column_sums(n, A, A, opaque(1));
  PRINT_HASH(A, n * n);
}
