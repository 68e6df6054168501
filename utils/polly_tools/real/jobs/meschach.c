// Dense products, factorizations and decompositions.
#include "job.h"
#include "matrix2.h"

static MAT *dominant(int n) {
  MAT *A = m_get(n, n);
  memcpy(A->base, dominant_matrix(n), sizeof(double) * n * n);
  return A;
}

static MAT *general(int n) {
  MAT *A = m_get(n, n);
  memcpy(A->base, random_matrix(n, n), sizeof(double) * n * n);
  return A;
}

#define TIME(name, result, call)                                               \
  (begin_part(), call, END_PART(name, result->base, result->m * result->n))

int main(void) {
  int n = 500;
  MAT *A = general(n), *B = general(n), *C = m_get(n, n), *S = dominant(n);
  TIME("product", C, m_mlt(A, B, C));
  TIME("product_right_transposed", C, mmtr_mlt(A, B, C));
  TIME("product_left_transposed", C, mtrm_mlt(A, B, C));
  TIME("lu", A, LUfactor(A, px_get(n)));
  TIME("cholesky", S, CHfactor(S));
  TIME("qr", B, QRfactor(B, v_get(n)));

  n = 250;
  MAT *U = m_get(n, n), *V = m_get(n, n);
  A = general(n), S = dominant(n);
  TIME("inverse", U, m_inverse(A, U));
  TIME("eigenvectors", U, symmeig(S, U, v_get(n)));
  TIME("svd", V, svd(A, U, V, v_get(n)));
}
