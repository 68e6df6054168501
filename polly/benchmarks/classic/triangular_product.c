// B = L B in place for a lower triangular L, from the last row up.
#include "../harness.h"

KERNEL void kernel(int m, int n, double L[m][m], double B[m][n]) {
#ifdef USE_OPENBLAS
  cblas_dtrmm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit,
              m, n, 1, *L, m, *B, n);
#else
  for (int i = m - 1; i >= 0; i--)
    for (int j = 0; j < n; j++) {
      B[i][j] *= L[i][i];
      for (int k = 0; k < i; k++)
        B[i][j] += L[i][k] * B[k][j];
    }
#endif
}

int main(int argc, char **argv) {
  int m = size_argument(argc, argv, 930), n = m + m / 9;
  void *L = random_matrix(m, m), *B = result_matrix(m, n);
  while (next_run())
    kernel(m, n, L, B);
  return report();
}
