// Multiplies a rank-3 tensor by a matrix along its last axis, in place, through
// one reused fibre.
#include "../harness.h"

KERNEL void kernel(int depth, int rows, int n, double T[depth][rows][n],
                   double U[n][n], double *scratch) {
#ifdef USE_OPENBLAS
  for (int d = 0; d < depth; d++) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, n, n, 1, *T[d],
                n, *U, n, 0, scratch, n);
    memcpy(T[d], scratch, sizeof T[d]);
  }
#else
  for (int d = 0; d < depth; d++)
    for (int r = 0; r < rows; r++) {
      for (int k = 0; k < n; k++)
        scratch[k] = T[d][r][k];
      for (int j = 0; j < n; j++) {
        T[d][r][j] = 0;
        for (int k = 0; k < n; k++)
          T[d][r][j] += scratch[k] * U[k][j];
      }
    }
#endif
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 190), depth = n / 2 + 1, rows = n - n / 7;
  void *T = result_matrix((size_t)depth * rows, n), *U = random_matrix(n, n);
  double *scratch = ALLOC(double, (size_t)rows *n);
  while (next_run())
    kernel(depth, rows, n, T, U, scratch);
  return report();
}
