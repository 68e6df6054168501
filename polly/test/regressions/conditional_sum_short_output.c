// A sum that exists for some columns only is not read from the cells of the
// others.
#include "test.h"

KERNEL void kernel(int n, int m, double *restrict A, double *restrict Short,
                   double *restrict Long) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    if (j < m)
      for (int i = 0; i < n; i++)
        sum += A[i * n + j];
    Long[j] = Long[j] * sum + Long[j] / 3;
    if (j < m)
      Short[j] = sum;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 600), m = n / 2;
  double *A = random_matrix(n, n), *Long = random_matrix(1, n);
  double *Short = before_guard_page(m * sizeof(double));
  kernel(opaque(n), opaque(m), A, Short, Long);
  PRINT_HASH(Short, m);
  PRINT_HASH(Long, n);
}
