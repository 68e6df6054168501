// A nest that cuts itself short by overwriting its bound through a row pointer.
// The tables end where the program stops reading them.
//
// SIZES: 2 7 37
// EXPECT-RUNS: fast overlap
#include "test.h"

KERNEL void multiply(int *count, int n, int **C, int **A, int *B) {
  for (int i = 0; i < *count; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] = C[i][j] / 2 + A[i][k] * B[k * n + j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), *B = ALLOC(int, n *n);
  int **A = before_guard_page(n * sizeof *A),
      **C = before_guard_page(n * sizeof *C);
  for (int i = 0; i < n; i++) {
    A[i] = ALLOC(int, n), C[i] = ALLOC(int, n);
    for (int j = 0; j < n; j++)
      A[i][j] = rand_int(0, 9), C[i][j] = rand_int(0, 9);
  }
  multiply(&n, n, C, A, B);
  PRINT_HASH(C[n - 1], n);

  // Halving the bound n times leaves no more than n rows.
  int *count = C[0];
  *count = (n << (n < 20 ? n : 20));
  multiply(count, n, C, A, B);
  PRINT_HASH(C[0], n);
  PRINT_HASH(C[n - 1], n);
}
