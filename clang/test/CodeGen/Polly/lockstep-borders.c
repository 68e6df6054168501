// What surrounds a register tile runs in lockstep too.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver3 -O3 -g -mllvm -polly \
// RUN:   -Rpass-analysis=polly -fno-caret-diagnostics -S %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s

// Above the diagonal the columns of a tail are independent, below it the rows.
// CHECK: lockstep (row < 6, lane < 8)
// CHECK: lockstep (row < 1, lane < 8)
// CHECK: lockstep (row < 6, lane < 1)
// CHECK: A[{{.*}}row]{{.*}} =
void eliminate(int n, double A[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      A[i][k] /= A[k][k];
      for (int j = k + 1; j < n; j++)
        A[i][j] -= A[i][k] * A[k][j];
    }
}

// CHECK: remark: expected
// CHECK: lockstep (row < 4, lane < 1)
void diffuse(int steps, int n, double A[n][n], double B[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        B[i][j] = A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1];
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        A[i][j] = B[i][j] / 4;
  }
}
