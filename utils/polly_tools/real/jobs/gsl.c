// Dense products, factorizations and decompositions, on GSL's own CBLAS.
#include "job.h"
#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>

static gsl_matrix *filled(int n, const void *cells) {
  gsl_matrix *A = gsl_matrix_alloc(n, n);
  memcpy(A->data, cells, sizeof(double) * n * n);
  return A;
}

static gsl_matrix *general(int n) { return filled(n, random_matrix(n, n)); }
static gsl_matrix *dominant(int n) { return filled(n, dominant_matrix(n)); }

#define TIME(name, result, call)                                               \
  (begin_part(), call,                                                         \
   END_PART(name, result->data, result->size1 * result->size2))

int main(void) {
  int n = 500, sign;
  gsl_matrix *A = general(n), *B = general(n), *C = general(n);
  gsl_matrix *S = dominant(n);
  gsl_permutation *order = gsl_permutation_alloc(n);
  TIME("product", C, gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, A, B, 0, C));
  TIME("lu", A, gsl_linalg_LU_decomp(A, order, &sign));
  TIME("inverse", C, gsl_linalg_LU_invert(A, order, C));
  TIME("cholesky", S, gsl_linalg_cholesky_decomp1(S));
  TIME("qr", B, gsl_linalg_QR_decomp(B, gsl_vector_alloc(n)));
  TIME("qr_recursive", C, gsl_linalg_QR_decomp_r(C, A));

  n = 250;
  gsl_vector *values = gsl_vector_alloc(n), *work = gsl_vector_alloc(n);
  A = general(n), B = general(n), S = dominant(n);
  TIME("eigenvectors", B,
       gsl_eigen_symmv(S, values, B, gsl_eigen_symmv_alloc(n)));
  TIME("svd", B, gsl_linalg_SV_decomp(A, B, values, work));
}
