// Pearson correlation: centres each column and scales it to unit length in
// place, then forms X^T X.
#include "../harness.h"

KERNEL void kernel(int samples, int n, double *X, double *R) {
  for (int a = 0; a < n; a++) {
    double mean = 0, squares = 0;
    for (int s = 0; s < samples; s++)
      mean += X[s * n + a];
    mean /= samples;
    for (int s = 0; s < samples; s++) {
      X[s * n + a] -= mean;
      squares += X[s * n + a] * X[s * n + a];
    }
    double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (int s = 0; s < samples; s++)
      X[s * n + a] *= scale;
  }
#ifdef USE_OPENBLAS
  cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, n, samples, 1, X, n, 0, R,
              n);
#else
  for (int a = 0; a < n; a++)
    for (int b = a; b < n; b++) {
      R[a * n + b] = 0;
      for (int s = 0; s < samples; s++)
        R[a * n + b] += X[s * n + a] * X[s * n + b];
    }
#endif
  for (int a = 1; a < n; a++)
    for (int b = 0; b < a; b++)
      R[a * n + b] = R[b * n + a];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 850), samples = n + n / 6 + 2;
  double *X = result_matrix(samples, n), *R = result_matrix(n, n);
  while (next_run())
    kernel(samples, n, X, R);
  return report();
}
