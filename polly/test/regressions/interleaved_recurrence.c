// A loop that was marked parallel had its strided loads grouped, and moved
// ahead of the stores that they read within one iteration.
//
// SIZES: 1 37 3000
#include "../test.h"

KERNEL void fade(int n, int (*restrict A)[4], const int (*restrict B)[3],
                 int *restrict D, const int (*restrict E)[3]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++) {
      A[i][j + 1] = A[i][j] / 2 + B[i][j] * E[i][j];
      D[i] += B[i][E[i][j]];
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 3000);
  int *A = ALLOC(int, 4 * n), *B = ALLOC(int, 3 * n), *D = ALLOC(int, n),
      *E = ALLOC(int, 3 * n);
  for (int i = 0; i < 3 * n; i++)
    A[i] = rand_int(0, 99), B[i] = rand_int(0, 99), E[i] = rand_int(0, 2);
  fade(n, (int(*)[4])A, (int(*)[3])B, D, (int(*)[3])E);
  PRINT_HASH(A, 4 * n);
  PRINT_HASH(D, n);
}
