// A condition on data around an inner loop stays a branch, and a stride that
// is known only at run time is one where the new code runs.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver5 -O3 -g -mllvm -polly \
// RUN:   -Rpass=polly -Rpass-missed=polly -fno-caret-diagnostics -S %s \
// RUN:   -o /dev/null 2>&1 | FileCheck %s

// CHECK: remark: looked whether the condition always holds, packed
void product(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      if (A[i * n + k] != 0)
        for (int j = 0; j < n; j++)
          C[i * n + j] += A[i * n + k] * B[k * n + j];
}

// The few terms of sparse data come from a list.
// CHECK-NEXT: remark: {{.*}}listed the 'k' that pass
void transposed(int n, const double *A, const double *B, double *C) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      if (A[i * n + k] != 0)
        for (int j = 0; j < n; j++)
          C[i * n + j] += A[i * n + k] * B[k * n + j];
}

// No test can be made early if the nest changes what it reads.
// CHECK-NEXT: remark:
// CHECK-NOT: {{looked|listed}}
// CHECK-SAME: {{$}}
void eliminate(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      if (C[i * n + k] > 0)
        for (int j = 0; j < n; j++)
          C[i * n + j] -= A[i * n + k] * B[k * n + j];
}

// CHECK-NEXT: remark: {{.*}}runs when {{.*}}'stride' is 1
void column_sums(int n, const double *A, double *y, long stride) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[j * stride] += A[i * n + j];
}
