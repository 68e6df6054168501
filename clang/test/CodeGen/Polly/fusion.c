// Two passes over the rows of a matrix become one.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver3 -O3 -g -mllvm -polly \
// RUN:   -Rpass=polly -Rpass-missed=polly -fno-caret-diagnostics -S %s \
// RUN:   -o /dev/null 2>&1 | FileCheck %s

// CHECK: remark: fused the passes over 'i'
void descend(int n, double X[n][n], double *w, double *error, double *next) {
  for (int step = 0; step < 50; step++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        error[i] += X[i][j] * w[j];
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        next[j] += X[i][j] * error[i];
  }
}

// Here each row of the second pass needs all of the first.
// CHECK-NEXT: remark:
// CHECK-NOT: fused
void square(int n, double X[n][n], double *v, double *w) {
  for (int step = 0; step < 50; step++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        w[i] += X[i][j] * v[j];
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        v[i] += X[i][j] * w[j];
  }
}

// So are nests with no loop around them.
// CHECK: :[[@LINE+2]]:3: remark: fused the passes over 'i'
void layer(int n, int m, const float *scale, const float *bias, float *X) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      X[i * m + j] *= scale[j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      X[i * m + j] += bias[i];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      X[i * m + j] = X[i * m + j] > 0 ? X[i * m + j] : 0;
}
