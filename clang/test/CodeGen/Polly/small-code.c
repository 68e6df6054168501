// Code that runs seldom or slowly is kept small.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu znver3 -O3 -mllvm -polly \
// RUN:   -vectorize-loops \
// RUN:   -Rpass=polly -emit-llvm %s -o %t 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t

// A tile that is never full runs in narrow pieces, as any edge does.
// CHECK: remark: 1x32 register tile
// IR-LABEL:   define internal {{.*}} @weights.polly(
// IR-COUNT-4: fdiv <4 x double>
// IR-NOT:     fdiv <
void weights(int n, double at, const double *x, double *w) {
  for (int i = 0; i < n; i++) {
    double product = 1;
    for (int j = 0; j < n; j++)
      if (j != i)
        product *= (at - x[j]) / (x[i] - x[j]);
    w[i] = product;
  }
}

// The loop that clears the sums runs far less often, and gets one vector.
// CHECK: remark: {{.*}}jammed
// IR-LABEL: define internal {{.*}} @column_sums.polly(
// IR:       store <4 x double> zeroinitializer
// IR-NOT:   store <4 x double> zeroinitializer
void column_sums(int n, const double *A, double *sums) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += A[i * n + j];
    sums[j] = sum;
  }
}
