// Nests that seldom run get no new code.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver3 -O2 -S -o /dev/null %s \
// RUN:   -floop-optimize-aggressive -Rpass=polly -Rpass-missed=polly 2>&1 \
// RUN:   | FileCheck %s

#define PRODUCT                                                                \
  for (int i = 0; i < n; i++)                                                  \
    for (int j = 0; j < n; j++)                                                \
      for (int k = 0; k < n; k++)                                              \
        C[i * n + j] += A[i * n + k] * B[k * n + j];

int poll(void);

void unlikely(int n, double *C, double *A, double *B) {
  if (__builtin_expect(poll(), 0))
    // CHECK: :[[@LINE+1]]:{{.*}}a profile or a hint says that it seldom runs
    PRODUCT
}

void likely(int n, double *C, double *A, double *B) {
  if (__builtin_expect(poll(), 1))
    // CHECK: :[[@LINE+1]]:{{.*}}register tile
    PRODUCT
}

void after_long_wait(int n, double *C, double *A, double *B) {
  while (__builtin_expect(poll(), 1))
    ;
  // CHECK: :[[@LINE+1]]:{{.*}}register tile
  PRODUCT
}
