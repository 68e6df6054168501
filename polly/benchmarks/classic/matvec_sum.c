// y = alpha A x + beta B x.
#include "../harness.h"

KERNEL void kernel(int n, double alpha, double A[n][n], double beta,
                   double B[n][n], const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double dots[2] = {0, 0};
    for (int j = 0; j < n; j++) {
      dots[0] += A[i][j] * x[j];
      dots[1] += B[i][j] * x[j];
    }
    y[i] = alpha * dots[0] + beta * dots[1];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 2900);
  void *A = random_matrix(n, n), *B = random_matrix(n, n);
  double *x = random_doubles(n), *y = result_vector(n);
  double alpha = rand_double(), beta = rand_double();
  while (next_run())
    kernel(n, alpha, A, beta, B, x, y);
  return report();
}
