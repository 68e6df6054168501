// The lower triangle of C = beta C + alpha A A^T.
#include "../harness.h"

KERNEL void kernel(int n, int p, double alpha, const double *A, double beta,
                   double *C) {
#ifdef USE_OPENBLAS
  cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, n, p, alpha, A, p, beta,
              C, n);
#else
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      C[i * n + j] *= beta;
      for (int k = 0; k < p; k++)
        C[i * n + j] += alpha * A[i * p + k] * A[j * p + k];
    }
#endif
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1010), p = n - n / 9;
  double *A = random_matrix(n, p), *C = result_matrix(n, n);
  double alpha = rand_double(), beta = rand_double();
  while (next_run())
    kernel(n, p, alpha, A, beta, C);
  return report();
}
