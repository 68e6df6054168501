// CSR matrix times a dense block of vectors, one dot product for each row and
// vector, as in a block eigensolver.
#include "../harness.h"

typedef struct {
  int rows;
  int *ptr, *col;
  double *val;
} Csr;

__attribute__((noinline)) void kernel_spmm(const Csr *A, int nv,
                                           const double *X, double *Y) {
  for (int i = 0; i < A->rows; i++)
    for (int v = 0; v < nv; v++) {
      double s = 0.0;
      for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
        s += A->val[p] * X[A->col[p] * nv + v];
      Y[i * nv + v] = s;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 20000), nv = 64;
  Csr A = {n, ALLOC(int, n + 1), ALLOC(int, (size_t)n * 48),
           random_doubles((size_t)n * 48)};
  for (int i = 0; i < n; i++) {
    int len = rand_int(12, 48);
    for (int p = 0; p < len; p++)
      A.col[A.ptr[i] + p] = (i + n - 300 % n + p * 12 + rand_int(0, 11)) % n;
    A.ptr[i + 1] = A.ptr[i] + len;
  }
  double *X = random_doubles((size_t)n * nv), *Y = ALLOC(double, (size_t)n *nv);
  RESULT(X, (size_t)n * nv);
  while (next_run())
    for (int r = 0; r < 5; r++) {
      kernel_spmm(&A, nv, X, Y);
      kernel_spmm(&A, nv, Y, X);
    }
  return report();
}
