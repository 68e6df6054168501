// A tile that is never full runs in narrow pieces, as any edge does.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu znver3 -O3 -mllvm -polly \
// RUN:   -Rpass=polly -emit-llvm %s -o %t 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t

// CHECK: remark: 1x32 register tile
// IR-LABEL:   define internal {{.*}} @weights.polly(
// IR-COUNT-4: fdiv <4 x double>
// IR-NOT:     fdiv
void weights(int n, double at, const double *x, double *w) {
  for (int i = 0; i < n; i++) {
    double product = 1;
    for (int j = 0; j < n; j++)
      if (j != i)
        product *= (at - x[j]) / (x[i] - x[j]);
    w[i] = product;
  }
}
