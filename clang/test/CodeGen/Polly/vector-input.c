// Nests that already work on vectors are left as they were.
// REQUIRES: aarch64-registered-target
// RUN: %clang --target=aarch64-linux-gnu -march=armv8-a+sve -O3 -mllvm -polly \
// RUN:   -mllvm -polly-process-unprofitable -Rpass=polly -Rpass-missed=polly \
// RUN:   -S %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=remark:

typedef float Fixed __attribute__((vector_size(16)));

// CHECK: remark: loop nest left as it was
void fixed(int n, Fixed *sums, const Fixed *A) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += A[i * n + j];
}

// CHECK: remark: loop nest left as it was
void scalable(int n, float *sums, const float *A) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      *(__SVFloat32_t *)&sums[64 * j] += *(__SVFloat32_t *)&A[i * n + j];
}
