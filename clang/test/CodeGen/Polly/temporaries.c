// The new code does without an array that each iteration allocates.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver3 -O3 -g -mllvm -polly \
// RUN:   -Rpass=polly -fno-caret-diagnostics -S -emit-llvm %s -o %t 2>&1 \
// RUN:   | FileCheck %s
// RUN: not grep polly.temporary %t

void *calloc(__SIZE_TYPE__, __SIZE_TYPE__);
void free(void *);

// CHECK: :[[@LINE+2]]:3: remark: distributed 'j', {{.*}}packed 'A' and 'column'
void on_the_stack(int n, const float *A, const float *B, float *C) {
  for (int j = 0; j < n; j++) {
    float column[n];
    for (int k = 0; k < n; k++)
      column[k] = B[k * n + j];
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * column[k];
  }
}

// CHECK: :[[@LINE+2]]:3: remark: distributed 'i', {{.*}}packed 'A' and 'B'
void on_the_heap(int n, const float *A, const float *B, float *C) {
  for (int i = 0; i < n; i++) {
    float *row = calloc(n, sizeof *row);
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        row[j] += A[i * n + k] * B[k * n + j];
    for (int j = 0; j < n; j++)
      C[i * n + j] = row[j] / row[0];
    free(row);
  }
}

// CHECK-NOT: :[[@LINE+2]]:3: remark
void kept(int n, const float *A, const float *B, float **C) {
  for (int i = 0; i < n; i++) {
    float *row = C[i] = calloc(n, sizeof *row);
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        row[j] += A[i * n + k] * B[k * n + j];
  }
}
