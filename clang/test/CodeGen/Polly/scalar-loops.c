// Loops that LLVM leaves scalar get vectors once the guard has cleared the way.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 -fmath-errno \
// RUN:   -vectorize-loops -mllvm -polly -Rpass=polly -Rpass-missed=polly \
// RUN:   -emit-llvm %s -o - -verify | FileCheck %s

// CHECK-LABEL: define {{.*}} @largest.polly
// CHECK: @llvm.vector.reduce.fmax
float largest(int n, const float *A) {
  float e = 0;
  for (int i = 0; i < n; i++) // expected-remark {{cleared the way}}
    for (int j = 0; j < n; j++)
      if (A[i * n + j] > e)
        e = A[i * n + j];
  return e;
}

// Which of two zeros wins depends on their order.
float largest_of_any_sign(int n, const float *A) {
  float e = -1;
  for (int i = 0; i < n; i++) // expected-remark {{left as it was}}
    for (int j = 0; j < n; j++)
      if (A[i * n + j] > e)
        e = A[i * n + j];
  return e;
}

// CHECK-LABEL: define {{.*}} @normalize.polly
// CHECK: fdiv <8 x float>
void normalize(int n, const float *variance, float *X) {
  for (int i = 0; i < n; i++) // expected-remark {{cleared the way}}
    for (int j = 0; j < n; j++)
      X[i * n + j] /= __builtin_sqrtf(variance[i]);
}

// CHECK-LABEL: define {{.*}} @chosen_rows.polly
// CHECK-NOT: gather
// CHECK: load <8 x float>
void chosen_rows(int n, const int *list, const float *X, float *y) {
  for (int j = 0; j < n; j++) // expected-remark {{runs when}}
    for (int k = 0; k < n; k++)
      y[j] += X[list[k] * n + j];
}
