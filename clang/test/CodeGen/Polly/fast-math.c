// Leave to reorder sums must not cost a gain.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver3 -O3 -ffast-math -g \
// RUN:   -mllvm -polly -Rpass=polly -Rpass-missed=polly -fno-caret-diagnostics \
// RUN:   -S %s -o /dev/null 2>&1 | FileCheck %s

// LLVM cannot vectorize this sum, since it may be among its own terms.
// CHECK: remark: jammed {{[0-9]+}} iterations of 'i'
void substitute(int n, double L[n][n], double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      x[i] -= L[i][j] * x[j];
}
