// The sample covariance of the columns of X, which is left unchanged.
#include "../harness.h"

KERNEL void kernel(int samples, int n, double X[samples][n], double *mean,
                   double cov[n][n]) {
  for (int a = 0; a < n; a++) {
    double total = 0;
    for (int s = 0; s < samples; s++)
      total += X[s][a];
    mean[a] = total / samples;
  }
#ifdef USE_OPENBLAS
  double scale = 1.0 / (samples - 1);
  cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, n, samples, scale, *X, n,
              0, *cov, n);
  cblas_dsyr(CblasRowMajor, CblasLower, n, -samples * scale, mean, 1, *cov, n);
  for (int a = 0; a < n; a++)
    cblas_dcopy(a, cov[a], 1, &cov[0][a], n);
#else
  for (int a = 0; a < n; a++)
    for (int b = 0; b <= a; b++) {
      double total = 0;
      for (int s = 0; s < samples; s++)
        total += (X[s][a] - mean[a]) * (X[s][b] - mean[b]);
      cov[a][b] = cov[b][a] = total / (samples - 1);
    }
#endif
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 850), samples = n + n / 6 + 2;
  void *X = random_matrix(samples, n), *cov = result_matrix(n, n);
  double *mean = result_vector(n);
  while (next_run())
    kernel(samples, n, X, mean, cov);
  return report();
}
