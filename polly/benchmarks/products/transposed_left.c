// C += A^T B.
//
// SIZES: 0 1 2 7 37 101 301
// VARIANT: double
// VARIANT: float -DSINGLE
#include "product.h"

void kernel(int m, int n, int p, real alpha, const real *A, const real *B,
            real *C) {
#ifdef USE_OPENBLAS
  cblas_gemm(CblasRowMajor, CblasTrans, CblasNoTrans, m, n, p, 1, A, m, B, n, 1,
             C, n);
#else
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++)
        C[i * n + j] += A[k * m + i] * B[k * n + j];
#endif
}
