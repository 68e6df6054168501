// Edges and diagonals of tiles raise no exception, and with traps on the new
// code still runs, unless it computes under a condition.
// RUN: %{same}
// REDEFINE: %{flags} = -mllvm -polly-process-unprofitable
// RUN: %{report} | FileCheck %s
// CHECK-DAG: products: fast 2,
// CHECK-DAG: inverse_distances: fast 2,
// CHECK-DAG: where_possible: fast 1, small 0, range 1,
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#define KERNEL(name)                                                           \
  __attribute__((noinline)) void name(int n, double *C, const double *A,       \
                                      const double *B)
enum { N = 101, SERIOUS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };
static double A[N * N], B[N * N], C[N * N];
static volatile int size = N;
KERNEL(products) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}
KERNEL(inverse_distances) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += 1 / (A[i * n + k] - A[j * n + k]);
}
KERNEL(where_possible) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] +=
            B[k * n + j] != 2 ? A[i * n + k] / (B[k * n + j] - 2) : 1;
}
static void fill(double first) {
  for (int i = 0; i < N * N; i++)
    A[i] = i + 1, B[i] = 1 + i % 5, C[i] = 0;
  A[0] = first;
}
int main(void) {
  for (int traps = 0; traps < 2; traps++) {
    feclearexcept(FE_ALL_EXCEPT);
    if (traps)
      feenableexcept(SERIOUS);
    // Infinity times the zero of an idle lane would be invalid.
    fill(INFINITY);
    products(size, C, A, B);
    printf("%d %a\n", fetestexcept(SERIOUS), C[N * N - 1]);
    fill(1);
    inverse_distances(size, C, A, B);
    printf("%d %a\n", fetestexcept(SERIOUS), C[N * N - 2]);
    where_possible(size, C, A, B);
    printf("%a\n", C[N * N - 1]);
  }
}
