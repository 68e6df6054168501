// InstCombine does not come to an end on a negated select of scalable vectors,
// such as clears the idle lanes of a cache.
//
// REQUIRES: aarch64-registered-target
// RUN: %clang --target=aarch64-linux-gnu -march=armv8-a+sve -O3 \
// RUN:   -floop-optimize-aggressive -S -emit-llvm %s -o - | FileCheck %s

// CHECK: [[FENCED:%.*]] = {{.*}}call <vscale x 2 x double> @llvm.arithmetic.fence
// CHECK: fneg <vscale x 2 x double> [[FENCED]]
void solve(int n, int m, const double *U, double *B) {
  for (int j = 0; j < m; j++)
    for (int k = n - 1; k >= 0; k--)
      if (B[j * n + k] != 0) {
        B[j * n + k] /= U[k * n + k];
        for (int i = 0; i < k; i++)
          B[j * n + i] -= B[j * n + k] * U[k * n + i];
      }
}
