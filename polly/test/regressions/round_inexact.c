// The library's lround raises nothing for a fraction, and neither may its
// vector form.
//
// SIZES: 0 1 2 37 83
// FLAGS: -fno-math-errno
// NATIVE-ONLY: elsewhere lround is an instruction, which does raise it
#include "../test.h"
#include <fenv.h>

KERNEL void product(int n, int C[restrict][n], float A[restrict][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += lroundf(A[i][k] * A[k][j]);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 83);
  float *A = ALLOC(float, n *n);
  int *C = ALLOC(int, n *n);
  for (int i = 0; i < n * n; i++)
    A[i] = rand_int(-99, 99) * 0.25f;
  // The OpenMP runtime raises it when it starts.
  product(n, (void *)C, (void *)A);
  feclearexcept(FE_ALL_EXCEPT);
  product(n, (void *)C, (void *)A);
  printf("inexact %d\n", fetestexcept(FE_INEXACT) != 0);
  PRINT_HASH(C, n * n);
}
