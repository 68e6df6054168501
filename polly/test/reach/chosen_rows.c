// Rows that a list chooses are read as vectors, and no further than they go.
// Loops that only a square root or a size in memory kept scalar get vectors
// too.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast overlap
#include "../test.h"
#include <errno.h>
#include <math.h>

KERNEL void sparse_times_dense(int n, const int *starts, const int *columns,
                               const double *values, const double *X,
                               double *Y) {
  for (int i = 0; i < n; i++)
    for (int v = 0; v < n; v++) {
      double s = 0;
      for (int p = starts[i]; p < starts[i + 1]; p++)
        s += values[p] * X[columns[p] * n + v];
      Y[i * n + v] = s;
    }
}

KERNEL void normalize(int n, const double *mean, const double *variance,
                      double *X) {
  for (int f = 0; f < n; f++)
    for (int i = 0; i < n; i++)
      X[f * n + i] = (X[f * n + i] - mean[f]) / (sqrt(variance[f]) + 1e-6);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  int *starts = ALLOC(int, n + 1), *columns = ALLOC(int, n *n);
  for (int i = 0; i < n; i++)
    starts[i + 1] = starts[i] + rand_int(0, n);
  for (int p = 0; p < n * n; p++)
    columns[p] = rand_int(0, n - 1);
  double *values = random_matrix(n, n), *Y = random_matrix(n, n),
         *X = before_guard_page(sizeof(double) * n * n);
  memcpy(X, Y, sizeof(double) * n * n);
  sparse_times_dense(n, starts, columns, values, X, Y);
  PRINT_HASH(Y, n * n);
  sparse_times_dense(n, starts, columns, values, X, X);
  PRINT_HASH(X, n * n);

  for (int f = 0; f < n; f++)
    values[f] = fabs(values[f]);
  normalize(n, X, values, Y);
  normalize(n, Y, values, Y);
  PRINT_HASH(Y, n * n);
  printf("%d\n", errno);
  values[0] = -1;
  normalize(n, X, values, Y);
  printf("%d\n", errno);
}
