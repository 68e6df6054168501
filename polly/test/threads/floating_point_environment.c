// Every thread rounds as its caller does, also once the mode has changed, and
// the caller gets the exception flags of all.
//
// SIZES: 1 7 37 101
#include "../test.h"
#include <fenv.h>

KERNEL void divide(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      C[i * n + j] = A[i * n + j] / B[i * n + j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *A = random_matrix(n, n), *B = random_matrix(n, n);
  double *C = ALLOC(double, n *n);
  int modes[] = {FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST};
  int rows_with_zero[] = {-1, n - 1, -1, n / 2};
  for (int trial = 0; trial < 4; trial++) {
    int row = rows_with_zero[trial];
    if (row >= 0)
      B[row * n] = 0;
    fesetround(modes[trial]);
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(trial % 2 ? FE_OVERFLOW : 0);
    divide(n, A, B, C);
    printf(
        "same mode %d, by zero %d, overflow %d: ", fegetround() == modes[trial],
        !!fetestexcept(FE_DIVBYZERO), !!fetestexcept(FE_OVERFLOW));
    PRINT_HASH(C, n * n);
    if (row >= 0)
      B[row * n] = 1;
  }
}
