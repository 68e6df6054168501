// Column-major C += A*B on sub-matrices with BLAS-style leading dimensions and
// size_t indices.
#include "../harness.h"

__attribute__((noinline)) void kernel_dgemm(size_t m, size_t n, size_t k,
                                            const double *A, size_t lda,
                                            const double *B, size_t ldb,
                                            double *C, size_t ldc) {
  for (size_t i = 0; i < m; i++)
    for (size_t j = 0; j < n; j++)
      for (size_t p = 0; p < k; p++)
        C[i + j * ldc] += A[i + p * lda] * B[p + j * ldb];
}

int main(int argc, char **argv) {
  size_t m = size_argument(argc, argv, 720);
  size_t n = m + 3, k = m + 1, lda = m + 8, ldb = k + 5, ldc = m + 2;
  double *A = random_doubles(lda * k), *B = random_doubles(ldb * n),
         *C = random_doubles(ldc * n);
  RESULT(C, ldc * n);
  while (next_run())
    kernel_dgemm(m, n, k, A, lda, B, ldb, C, ldc);
  return report();
}
