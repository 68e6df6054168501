// A long work array is expanded a narrow strip at a time.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: fast {{[1-9]}}
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
__attribute__((noinline)) void attend(int m, int n, int d, double *out,
                                      const double *Q, const double *K,
                                      double *w) {
  for (int i = 0; i < m; i++) {
    double z = 0;
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < d; k++)
        s += Q[i * d + k] * K[j * d + k];
      w[j] = s;
      z += s;
    }
    for (int k = 0; k < d; k++) {
      double s = 0;
      for (int j = 0; j < n; j++)
        s += w[j] * K[j * d + k];
      out[i * d + k] = s / z;
    }
  }
}
int main(void) {
  int m = 400, n = 180000, d = 8;
  double *Q = malloc(8 * m * d), *K = malloc(8 * n * d),
         *out = malloc(8 * m * d), *w = malloc(8 * n);
  for (int i = 0; i < m * d; i++)
    Q[i] = 1 + i % 7;
  for (int i = 0; i < n * d; i++)
    K[i] = 1 + i % 5;
  attend(m, n, d, out, Q, K, w);
  struct rusage u;
  getrusage(RUSAGE_SELF, &u);
  printf("%a, under 100 MB: %d\n", out[9], u.ru_maxrss < 100 * 1024);
}
