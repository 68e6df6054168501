// How LLVM rounds an ordered sum depends on the form of all its function, so no
// nest there may change. Interleaving alone takes the products out of this sum.
// REQUIRES: aarch64-registered-target
// DEFINE: %{cc} = %clang --target=aarch64-linux-gnu -O3 -c %s
// RUN: %{cc} -o %t.plain
// RUN: %{cc} -floop-optimize-aggressive -o %t
// RUN: cmp %t.plain %t
// RUN: %{cc} -floop-optimize-aggressive -Rpass-missed=polly -o %t 2>&1 \
// RUN:   | FileCheck %s
// RUN: %{cc} -floop-optimize-aggressive -ffp-contract=off -Rpass=polly -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNFUSED

double norm_and_product(int n, const double *x, const int *A, int *C) {
  double sum = 0;
  // CHECK: :[[@LINE+2]]:{{.*}}LLVM vectorizes this sum
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  // UNFUSED: :[[@LINE+1]]:{{.*}}register tile
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * A[k * n + j];
  return sum;
}
