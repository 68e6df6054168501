// The original is rated as LLVM will compile it.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -march=znver3 -O3 -g -S %s \
// DEFINE:   -mllvm -polly -Rpass='polly|loop-vectorize' -o /dev/null
// RUN: %{cc} 2>&1 | FileCheck %s --check-prefix=ORDERED
// RUN: %{cc} -ffast-math 2>&1 | FileCheck %s --implicit-check-not='iterations of'

// ORDERED: remark: {{.*}} iterations of 'i'
// CHECK: remark: vectorized loop
void substitute(int n, double L[n][n], double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      x[i] -= L[i][j] * x[j];
}
