// A tail-recursive iteration still becomes a loop.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: small {{[1-9]}}
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) double
iterate(int steps, int n, double *y, const double *A, double *x, double norm) {
  if (steps == 0)
    return norm;
  double total = 0;
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int j = 0; j < n; j++)
      s += A[j * n + i] * x[j];
    y[i] = s / norm;
    total += s;
  }
  return iterate(steps - 1, n, x, A, y, total);
}
int main(void) {
  double A[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, x[3] = {1, 1, 1}, y[3];
  printf("%g\n", iterate(1000000, 3, y, A, x, 1));
}
