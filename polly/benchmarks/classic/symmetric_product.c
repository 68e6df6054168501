// C += alpha S B, where only the lower triangle of the symmetric S is stored.
#include "../harness.h"

KERNEL void kernel(int m, int n, double alpha, double S[m][m], double B[m][n],
                   double C[m][n]) {
#ifdef USE_OPENBLAS
  cblas_dsymm(CblasRowMajor, CblasLeft, CblasLower, m, n, alpha, *S, m, *B, n,
              1, *C, n);
#else
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k <= i; k++)
        sum += S[i][k] * B[k][j];
      for (int k = i + 1; k < m; k++)
        sum += S[k][i] * B[k][j];
      C[i][j] += alpha * sum;
    }
#endif
}

int main(int argc, char **argv) {
  int m = size_argument(argc, argv, 750), n = m + m / 9;
  void *S = random_matrix(m, m), *B = random_matrix(m, n),
       *C = result_matrix(m, n);
  double alpha = rand_double();
  while (next_run())
    kernel(m, n, alpha, S, B, C);
  return report();
}
