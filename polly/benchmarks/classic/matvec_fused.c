// u = A x and v = A^T y, in one pass over A.
#include "../harness.h"

KERNEL void kernel(int m, int n, double A[m][n], const double *x,
                   const double *y, double *u, double *v) {
  memset(v, 0, n * sizeof *v);
  for (int i = 0; i < m; i++) {
    double dot = 0;
    for (int j = 0; j < n; j++) {
      dot += A[i][j] * x[j];
      v[j] += A[i][j] * y[i];
    }
    u[i] = dot;
  }
}

int main(int argc, char **argv) {
  int m = size_argument(argc, argv, 3900), n = m + m / 19;
  void *A = random_matrix(m, n);
  double *x = random_doubles(n), *y = random_doubles(m);
  double *u = result_vector(m), *v = result_vector(n);
  while (next_run())
    kernel(m, n, A, x, y, u, v);
  return report();
}
