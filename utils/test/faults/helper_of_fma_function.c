// The helper's multiply-adds are fused only where it is inlined.
// REQUIRES: target=x86_64{{.*}}
// RUN: %{same}
// RUN: %clang -O3 -floop-optimize-aggressive -Rpass-missed=polly -S %s -o %t.s \
// RUN:   2>&1 | FileCheck %s
// CHECK: a caller that has fused multiply-adds
// REDEFINE: %{flags} = -DALWAYS
// RUN: %{same}
// RUN: %clang -O3 -floop-optimize-aggressive %{flags} -S %s -o - \
// RUN:   | FileCheck %s --check-prefix=ALWAYS
// ALWAYS: fused.polly:
#include <stdio.h>

#ifdef ALWAYS
__attribute__((always_inline))
#endif
static inline void
product(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}

__attribute__((noinline, target("avx2,fma"))) void
fused(int n, const double *A, const double *B, double *C) {
  product(n, A, B, C);
}

__attribute__((noinline)) void unfused(int n, const double *A, const double *B,
                                       double *C) {
  product(n, A, B, C);
}

enum { N = 100 };
double A[N * N], B[N * N], C[N * N], D[N * N];

int main(void) {
  for (int i = 0; i < N * N; i++)
    A[i] = 1. / (i + 1), B[i] = 1. / (i + 3);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    fused(N, A, B, C);
  unfused(N, A, B, D);
  for (int i = 0; i < N * N; i++)
    printf("%a %a\n", C[i], D[i]);
}
