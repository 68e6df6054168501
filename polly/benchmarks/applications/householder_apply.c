// Applies Householder reflections from the right, as translated from Fortran:
// 1-based, column-major, arguments by reference.
#include "../harness.h"

#define A(i, j) a[(i) - 1 + ((j) - 1) * *lda]
#define V(i, j) v[(i) - 1 + ((j) - 1) * *ldv]

KERNEL void kernel(const int *m, const int *n, const int *count, double *a,
                   const int *lda, const double *v, const int *ldv,
                   const double *tau) {
  int i, j, k;
  double w;
  for (k = 1; k <= *count; ++k)
    for (i = 1; i <= *m; ++i) {
      w = 0.;
      for (j = k; j <= *n; ++j)
        w += A(i, j) * V(j, k);
      w *= tau[k - 1];
      for (j = k; j <= *n; ++j)
        A(i, j) -= w * V(j, k);
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 700), m = n + n / 7, count = n / 2;
  int lda = m + 3, ldv = n + 1;
  double *a = result_matrix(n, lda), *v = random_matrix(count, ldv),
         *tau = ALLOC(double, count);
  for (int k = 0; k < count; k++)
    tau[k] = 2.0 / (n - k);
  while (next_run())
    kernel(&m, &n, &count, a, &lda, v, &ldv, tau);
  return report();
}
