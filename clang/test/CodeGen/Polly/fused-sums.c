// A sum that LLVM would leave scalar, and so fused, stays so behind a guard.
// REQUIRES: aarch64-registered-target
// RUN: %clang --target=aarch64-linux-gnu -O3 -floop-optimize-aggressive \
// RUN:   -mllvm -polly-process-unprofitable -S -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @columns(
// CHECK: call {{.*}} @columns.polly(
// CHECK: call double @llvm.fmuladd.f64
// CHECK-NOT: {{^}}}
// CHECK: br i1 {{.*}} !llvm.loop [[SUM:![0-9]+]]
// CHECK: [[SUM]] = distinct !{[[SUM]], {{.*}}[[SCALAR:![0-9]+]], !{{[0-9]+}}}
// CHECK: [[SCALAR]] = !{!"llvm.loop.isvectorized", i32 1}
void columns(int n, const double *A, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      y[i] += A[k * n + i] * x[k];
}
