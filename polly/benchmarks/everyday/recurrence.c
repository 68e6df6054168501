// Forward substitution L*X = B for many right-hand sides, one column at a time,
// on flat row-major arrays.
#include "../harness.h"

__attribute__((noinline)) void kernel_forward_solve(int n, int nrhs,
                                                    const double *L,
                                                    const double *B,
                                                    double *X) {
  for (int r = 0; r < nrhs; r++)
    for (int i = 0; i < n; i++) {
      double s = B[i * nrhs + r];
      for (int j = 0; j < i; j++)
        s -= L[i * n + j] * X[j * nrhs + r];
      X[i * nrhs + r] = s / L[i * n + i];
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 950);
  int nrhs = n - n / 8 + 2;
  size_t len = (size_t)n * nrhs;
  double *L = random_doubles((size_t)n * n), *B = random_doubles(len),
         *X = ALLOC(double, len);
  for (int i = 0; i < n; i++)
    L[i * n + i] += n + 1;
  RESULT(X, len);
  while (next_run())
    kernel_forward_solve(n, nrhs, L, B, X);
  return report();
}
