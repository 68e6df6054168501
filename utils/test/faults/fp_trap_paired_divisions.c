// LLVM pairs the divisions of jammed rows, and two idle lanes divide 0 by 0.
// RUN: %{same}

#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>

__attribute__((noinline)) void solve(int m, int n, int first, float *A,
                                     float *B) {
  for (int column = first; column < first + m; column++)
    for (int row = first; row < first + n; row++) {
      int i = row - first, j = column - first;
      float s = B[i * m + j];
      for (int k = first; k < first + i; k++)
        s -= B[(k - first) * m + j];
      B[i * m + j] = s;
      B[i * m + j] = B[i * m + j] / (fabsf(A[i * n + i]) + 1);
    }
}

static float A[100 * 100], B[100 * 100];

int main(void) {
  volatile int n = 100;
  for (int i = 0; i < 100 * 100; i++)
    A[i] = B[i] = 1 + i % 7;
  feenableexcept(FE_INVALID);
  solve(n, n, n, A, B);
  printf("%a\n", B[5050]);
}
