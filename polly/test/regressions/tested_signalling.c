// What the nest tests is a signalling NaN until the nest overwrites it. The
// scout compared the old value, which traps.
//
// SIZES: 100
#define _GNU_SOURCE
#include "../test.h"
#include <fenv.h>

KERNEL void product(int n, const double *mask, double **A, const double *B,
                    double **C) {
  for (int i = 0; i < n; i++)
    if (mask[i] != 0)
      for (int j = 0; j < n; j++) {
        double s = 0;
        for (int k = 0; k < n; k++)
          s += A[i][k] * B[k * n + j];
        C[i][j] = s;
      }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 100);
  double *B = random_doubles(n * n), **A = ALLOC(double *, n),
         **C = ALLOC(double *, n);
  for (int shared = 0; shared < 2; shared++) {
    double *mask = ALLOC(double, n);
    for (int i = 0; i < n; i++) {
      mask[i] = shared && i ? __builtin_nans("") : 1;
      A[i] = random_doubles(n);
      C[i] = shared && !i ? mask : ALLOC(double, n);
    }
    feclearexcept(FE_ALL_EXCEPT);
    product(n, mask, A, B, C);
    printf("%d\n", fetestexcept(FE_INVALID));
    PRINT_HASH(C[n - 1], n);
  }
}
