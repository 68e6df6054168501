// The original loops behind a guard still know that their counters are not
// negative, and so compute their subscripts in 64 bits.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver3 -O3 -mllvm -polly -S \
// RUN:   -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @product(
// CHECK-NOT:   mul i32
// CHECK:       call {{.*}} @product.polly(
// CHECK-NOT:   mul i32
// CHECK-LABEL: define {{.*}} @product.polly(
void product(int n, int m, double *A, double *B, double *C) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) {
      double factor = 2 * A[i * n + k];
      if (factor != 0)
        for (int j = 0; j < m; j++)
          C[i * m + j] += factor * B[k * m + j];
    }
}
