// The upper triangle of C += A B^T + B A^T.
#include "../harness.h"

KERNEL void kernel(int n, int p, double A[n][p], double B[n][p],
                   double C[n][n]) {
#ifdef USE_OPENBLAS
  cblas_dsyr2k(CblasRowMajor, CblasUpper, CblasNoTrans, n, p, 1, *A, p, *B, p,
               1, *C, n);
#else
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++)
      for (int k = 0; k < p; k++)
        C[i][j] += A[i][k] * B[j][k] + B[i][k] * A[j][k];
#endif
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 950), p = n - n / 9;
  void *A = random_matrix(n, p), *B = random_matrix(n, p),
       *C = result_matrix(n, n);
  while (next_run())
    kernel(n, p, A, B, C);
  return report();
}
