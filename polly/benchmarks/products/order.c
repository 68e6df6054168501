// C += A B in each of the six loop orders.
//
// SIZES: 0 1 2 7 37 101 301
// VARIANT: ijk_double -DORDER=I,J,K
// VARIANT: ikj_double -DORDER=I,K,J
// VARIANT: jik_double -DORDER=J,I,K
// VARIANT: jki_double -DORDER=J,K,I
// VARIANT: kij_double -DORDER=K,I,J
// VARIANT: kji_double -DORDER=K,J,I
// VARIANT: ijk_float -DORDER=I,J,K -DSINGLE
// VARIANT: ikj_float -DORDER=I,K,J -DSINGLE
// VARIANT: jik_float -DORDER=J,I,K -DSINGLE
// VARIANT: jki_float -DORDER=J,K,I -DSINGLE
// VARIANT: kij_float -DORDER=K,I,J -DSINGLE
// VARIANT: kji_float -DORDER=K,J,I -DSINGLE
#include "product.h"

#ifndef ORDER
#define ORDER I, J, K
#endif

// <cblas.h> brings in the imaginary unit.
#undef I

#define LOOP_I for (int i = 0; i < m; i++)
#define LOOP_J for (int j = 0; j < n; j++)
#define LOOP_K for (int k = 0; k < p; k++)
#define NEST_OF(outer, middle, inner) LOOP_##outer LOOP_##middle LOOP_##inner
#define NEST(order) NEST_OF(order)

void kernel(int m, int n, int p, real alpha, const real *A, const real *B,
            real *C) {
#ifdef USE_OPENBLAS
  cblas_gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, p, 1, A, p, B, n,
             1, C, n);
#else
  NEST(ORDER) { C[i * n + j] += A[i * p + k] * B[k * n + j]; }
#endif
}
