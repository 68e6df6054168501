// Remarks point at the user's lines, and tell of an inner nest that is refused
// for a cause of its own.
//
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 -mllvm -polly \
// RUN:   -Rpass=polly -Rpass-missed=polly -emit-llvm %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:

void tick();

void two_causes(int n, double *A) {
  for (int t = 0; t < n; t++) {
    // CHECK-DAG: places.cpp:[[#@LINE+1]]:{{.*}} remark: {{.*}} this call
    tick();
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        // CHECK-DAG: places.cpp:[[#@LINE+1]]:{{.*}} remark: {{.*}} volatile
        *(volatile double *)&A[j] = i;
  }
}

void one_cause(int n) {
  for (int t = 0; t < n; t++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        // CHECK-DAG: places.cpp:[[#@LINE+1]]:{{.*}} remark: {{.*}} this call
        tick();
}

template <typename T> void multiply(int n, T *C, T *A, T *B);

void caller(int n, float *C, float *A, float *B) {
  // CHECK-DAG: places.cpp:[[#@LINE+1]]:{{.*}} remark: {{.*}} register tile
  multiply(n, C, A, B);
}

# 1 "/usr/include/library.h" 1 3
template <typename T> void multiply(int n, T *C, T *A, T *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}
