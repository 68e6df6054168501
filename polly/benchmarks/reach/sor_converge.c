// Poisson solver by successive over-relaxation that stops when the largest
// update is below a tolerance.
#include "../harness.h"
#include <math.h>

__attribute__((noinline)) int kernel_sor(int n, double *u, const double *f,
                                         double omega, double tol, int maxit) {
  int it;
  for (it = 0; it < maxit; it++) {
    double worst = 0.0;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        double d = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                           u[i * n + j - 1] + u[i * n + j + 1] - f[i * n + j]) -
                   u[i * n + j];
        u[i * n + j] += omega * d;
        if (fabs(d) > worst)
          worst = fabs(d);
      }
    if (worst < tol)
      break;
  }
  return it;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 700);
  size_t len = (size_t)n * n;
  double *u = ALLOC(double, len), *f = random_doubles(len);
  RESULT(u, len);
  int *iterations = ALLOC_RESULT(int, 1);
  while (next_run())
    *iterations = kernel_sor(n, u, f, 1.8, 1e-6, 120);
  return report();
}
