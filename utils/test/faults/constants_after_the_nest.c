// LLVM knows what a count ends on, and what waits in memory while a nest runs.
// It then rounds a product after the nest, which the CPU would fuse.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
#include <stdio.h>
#include <stdlib.h>
#define N 403
#define KERNEL(name)                                                           \
  __attribute__((noinline)) float name(int m, double *restrict C,              \
                                       const double *A, float *rate, float z)
#define ROW                                                                    \
  for (int k = 0; k < m; k++)                                                  \
    for (int j = 0; j < m; j++)                                                \
  C[i * m + j] += A[i * m + k] * A[k * m + j]

KERNEL(final_counter) {
  int i;
  // CHECK-DAG: .c:[[@LINE+3]]:{{.*}}compute this from constants
  for (i = 0; i < N; i++)
    ROW;
  return i * 0.7f + -1343 * z;
}

KERNEL(count_of_steps) {
  int steps = 0;
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++)
      steps++, C[j] += A[i];
    ROW;
  }
  return steps * 0.7f + -541363.3f * z;
}

KERNEL(stored_within) {
  for (int i = 0; i < N; i++) {
    *rate = 0.3f;
    ROW;
  }
  return *rate * 0.7f - z;
}

KERNEL(stored_before) {
  *rate = 0.3f;
  for (int i = 0; i < m; i++)
    ROW;
  return *rate * 0.7f - z;
}

// The nest overwrites the constant.
KERNEL(overwritten) {
  C[0] = 0.3;
  // CHECK-DAG: .c:[[@LINE+1]]:{{.*}}register tile
  for (int i = 0; i < m; i++)
    ROW;
  return C[0] * 0.7 - z;
}

// The constant comes too late.
KERNEL(seldom_stored) {
  // CHECK-DAG: .c:[[@LINE+1]]:{{.*}}register tile
  for (int i = 0; i < m; i++)
    ROW;
  float scaled = *rate * 0.7f - z;
  if (z > 1)
    *rate = 0.3f;
  return scaled;
}

int main(int argc, char **argv) {
  float (*kernels[])(int, double *, const double *, float *,
                     float) = {final_counter, count_of_steps, stored_within,
                               stored_before, overwritten,    seldom_stored};
  double *C = calloc(N * N, sizeof *C), *A = calloc(N * N, sizeof *A);
  float rate;
  for (int k = 0; k < 6; k++)
    printf("%a\n", kernels[k](99 + argc, C, A, &rate, 0.21f * argc));
}
