// No random plan reads hundreds of bytes singly in one statement, on which
// LLVM's SLP vectorizer would stall.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu znver5 -O3 -mllvm -polly \
// RUN:   -mllvm -polly-process-unprofitable -mllvm -polly-plan-seed=5 \
// RUN:   -Rpass=polly -emit-llvm-only %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='1x{{256|512}} register tile'

// CHECK: remark: {{.*}}runs when
void sum_rows(int n, unsigned char *sums, unsigned char *A) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sums[i] += A[i * n + j];
}
