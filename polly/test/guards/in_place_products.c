// Products that overwrite an operand, in each direction, also where the other
// operand overlaps it.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast overlap
#include "../test.h"

KERNEL void rows_downwards(int n, double L[n][n], double B[n][n]) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < i; k++)
        B[i][j] += L[i][k] * B[k][j];
}

KERNEL void terms_downwards(int n, double U[n][n], double B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      for (int k = n - 1; k > i; k--)
        B[i][j] += U[i][k] * B[k][j];
      B[i][j] *= U[i][i];
    }
}

KERNEL void through_own_cell(int n, double L[n][n], double B[n][n]) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j < n; j++)
      for (int k = 0; k <= i; k++)
        B[i][j] += L[i][k] * B[k][j];
}

typedef void Kernel(int n, double T[n][n], double B[n][n]);

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  Kernel *kernels[] = {rows_downwards, terms_downwards, through_own_cell};
  for (int k = 0; k < 3; k++)
    for (int overlaps = 0; overlaps < 2; overlaps++) {
      double *B = random_matrix(2 * n, n);
      for (int i = 0; i < 2 * n * n; i++)
        B[i] /= n;
      kernels[k](n, (void *)(B + (overlaps ? n / 2 : n) * n), (void *)B);
      PRINT_HASH(B, 2 * n * n);
    }
}
