// C += A B at 100 per side, and with one short side.
//
// SIZES: 0 1 2 7 37 101 301
// VARIANT: small_double -DDEFAULT_SIZE=100
// VARIANT: small_float -DDEFAULT_SIZE=100 -DSINGLE
// VARIANT: few_rows_double -DDEFAULT_SIZE=2001 -DROWS=19
// VARIANT: few_columns_double -DDEFAULT_SIZE=2001 -DCOLUMNS=19
// VARIANT: few_columns_float -DDEFAULT_SIZE=2001 -DCOLUMNS=19 -DSINGLE
// VARIANT: short_sum_double -DDEFAULT_SIZE=2001 -DTERMS=19
#include "product.h"

void kernel(int m, int n, int p, real alpha, const real *A, const real *B,
            real *C) {
#ifdef USE_OPENBLAS
  cblas_gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, p, 1, A, p, B, n,
             1, C, n);
#else
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++)
        C[i * n + j] += A[i * p + k] * B[k * n + j];
#endif
}
