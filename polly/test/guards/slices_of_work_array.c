// Matrices and vectors that are cut from one work array at run-time offsets,
// with the output at every offset that comes near the others.
//
// SIZES: 0 1 2 5 9
// EXPECT-RUNS: fast overlap
// VARIANT: offsets
// VARIANT: restricted -DQUALIFIER=restrict
// VARIANT: sums_of_sizes -DSUMS
#include "../test.h"

#ifndef QUALIFIER
#define QUALIFIER
#endif

KERNEL void apply(int n, int m, double *QUALIFIER work, int matrix, int in,
                  int out) {
#ifdef SUMS
  matrix = 0, in = n * m, out = in + 3 * n + out;
#endif
  for (int k = 0; k < m; k++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += work[matrix + k + j * m] * work[in + j];
    for (int i = 0; i < n; i++)
      work[out + i] += sum * work[matrix + k + i * m];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 5), m = n + 2,
      count = 2 * n * m + 10 * n + 4;
  double *start = random_matrix(1, count), *work = ALLOC(double, count);
  for (int out = 0; out <= n * m + 5 * n; out++) {
    for (int i = 0; i < count; i++)
      work[i] = start[i] / m;
#ifdef SUMS
    apply(n, m, work, opaque(0), opaque(0), out - n * m - 3 * n);
#else
    apply(n, m, work, opaque(n + 1), opaque(n * m + 2 * n + 1), out);
#endif
    PRINT_HASH(work, count);
  }
}
