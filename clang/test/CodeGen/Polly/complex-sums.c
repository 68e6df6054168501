// A tile tests its complex sums for NaN once, and not each product. Only the
// scalars that redo a full tile and an edge call the library.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver4 -O3 -g -mllvm -polly \
// RUN:   -Rpass=polly -S -emit-llvm %s -o %t 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t
// RUN: grep 'call.*@__muldc3' %t | not FileCheck %s --check-prefix=MANY

// CHECK: remark: packed 'A' and 'B', {{[2-6]}}x{{[0-9]+}} register tile
// IR: store volatile <8 x double>
// IR: fmul <8 x double>
// IR: fcmp uno <8 x double>
// IR: call {{.*}} @__muldc3
// MANY-COUNT-12: __muldc3
void product(int n, const _Complex double *A, const _Complex double *B,
             _Complex double *P) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        P[i * n + j] += A[i * n + k] * B[k * n + j];
}
