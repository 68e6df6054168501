// C = alpha A B + beta C, with both scalings fused into the nest.
#include "../harness.h"

KERNEL void kernel(int m, int n, int p, double alpha, double A[m][p],
                   double B[p][n], double beta, double C[m][n]) {
#ifdef USE_OPENBLAS
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, p, alpha, *A, p,
              *B, n, beta, *C, n);
#else
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double dot = 0;
      for (int k = 0; k < p; k++)
        dot += A[i][k] * B[k][j];
      C[i][j] = alpha * dot + beta * C[i][j];
    }
#endif
}

int main(int argc, char **argv) {
  int m = size_argument(argc, argv, 810), n = m + m / 9, p = m + m / 20;
  void *A = random_matrix(m, p), *B = random_matrix(p, n),
       *C = result_matrix(m, n);
  double alpha = rand_double(), beta = rand_double();
  while (next_run())
    kernel(m, n, p, alpha, A, B, beta, C);
  return report();
}
