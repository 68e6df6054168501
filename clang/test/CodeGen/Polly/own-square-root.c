// LLVM may replace this call by the library's, in one version of a nest only.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -O3 -fmath-errno -mllvm -polly \
// RUN:   -mllvm -polly-process-unprofitable -Rpass=polly -Rpass-missed=polly \
// RUN:   -emit-llvm %s -o %t -verify

static __attribute__((noinline)) double sqrt(double x) { return x / 3; }

void roots(unsigned n, const double *A, double *y) {
  for (unsigned j = 0; j < n; j++)
    for (unsigned i = 0; i < n; i++)
      y[j] += A[i * n + j] * sqrt(i % 7); // expected-remark {{this call may}}
}
