// Y = (A B) (C D), by three calls of one helper.
#include "../harness.h"

static inline void multiply(int m, int n, int p, const double *left,
                            const double *right, double *out) {
#ifdef USE_OPENBLAS
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, p, 1, left, p,
              right, n, 0, out, n);
#else
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      out[i * n + j] = 0;
      for (int k = 0; k < p; k++)
        out[i * n + j] += left[i * p + k] * right[k * n + j];
    }
#endif
}

KERNEL void kernel(int m, int n, const double *A, const double *B,
                   const double *C, const double *D, double *AB, double *CD,
                   double *Y) {
  multiply(m, m, n, A, B, AB);
  multiply(m, n, n, C, D, CD);
  multiply(m, n, m, AB, CD, Y);
}

int main(int argc, char **argv) {
  int m = size_argument(argc, argv, 570), n = m + m / 10;
  double *A = random_matrix(m, n), *B = random_matrix(n, m);
  double *C = random_matrix(m, n), *D = random_matrix(n, n);
  double *AB = result_matrix(m, m), *CD = result_matrix(m, n),
         *Y = result_matrix(m, n);
  while (next_run())
    kernel(m, n, A, B, C, D, AB, CD, Y);
  return report();
}
