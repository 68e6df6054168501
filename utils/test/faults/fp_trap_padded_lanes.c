// The idle lanes of an edge tile must not divide 0 by 0.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: fast {{[1-9]}}
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void ratio(int n, double *C, const double *A,
                                     const double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] / B[k * n + j];
}
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 101;
  double *A = malloc(8 * n * n), *B = malloc(8 * n * n), *C = calloc(8, n * n);
  for (int i = 0; i < n * n; i++)
    A[i] = 1 + i % 7, B[i] = 1 + i % 5;
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  ratio(n, C, A, B);
  printf("%g\n", C[n * n - 1]);
}
