// A scattered store overwrites what the nest tests. The guard went through the
// table of rows before it looked at that store.
//
// SIZES: 64
// NEVER-RUNS: a scattered store may reach the tested data
#include "../test.h"

KERNEL void combine(int n, const double *mask, double **A, const double *x,
                    const int *where, double *y, double *restrict z) {
  for (int i = 0; i < n; i++)
    if (mask[i] > 0) {
      double s = 0;
      for (int j = 0; j < n; j++)
        s += A[i][j] * x[j];
      y[where[i]] = -1;
      z[i] = s;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 64), *where = ALLOC(int, n);
  for (int shared = 0; shared < 2; shared++) {
    int count = n - shared;
    double **A = before_guard_page(count * sizeof *A);
    double *mask = ALLOC(double, n), *ones = ALLOC(double, n);
    double *y = shared ? mask : ALLOC(double, n);
    for (int i = 0; i < n; i++)
      mask[i] = ones[i] = 1, where[i] = n - 1;
    for (int i = 0; i < count; i++)
      A[i] = ones;
    combine(n, mask, A, ones, where, y, ALLOC(double, n));
    PRINT_HASH(y, n);
  }
}
