// y += A^T (A x), one row of A at a time.
#include "../harness.h"

KERNEL void kernel(long m, long n, const double *A, const double *x,
                   double *y) {
  for (long i = 0; i < m; i++) {
    double dot = 0;
    for (long j = 0; j < n; j++)
      dot += A[i * n + j] * x[j];
    for (long j = 0; j < n; j++)
      y[j] += dot * A[i * n + j];
  }
}

int main(int argc, char **argv) {
  int m = size_argument(argc, argv, 3900), n = m + m / 19;
  double *A = random_matrix(m, n), *x = random_doubles(n),
         *y = result_vector(n);
  while (next_run())
    kernel(m, n, A, x, y);
  return report();
}
