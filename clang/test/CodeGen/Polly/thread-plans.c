// Which loops threads share.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=haswell -O3 -g -mllvm -polly \
// RUN:   -mllvm -polly-parallel -Rpass=polly -Rpass-missed=polly \
// RUN:   -fno-caret-diagnostics -S %s -o /dev/null 2>&1 | FileCheck %s

// Threads are all that this gains.
// CHECK: remark: shared 'i' among threads; runs when
void quotients(int n, double A[n][n], double B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] /= B[i][j];
}

// CHECK-NEXT: remark: {{.*}}skewed and tiled {{.*}}pipelined 't' among threads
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

// CHECK-NEXT: remark: split 'i' at {{.*}}shared 'i' among threads
void shortest_paths(int n, int d[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        d[i][j] = d[i][j] < d[i][k] + d[k][j] ? d[i][j] : d[i][k] + d[k][j];
}

// The work array is private, and copied back once.
// CHECK-NEXT: remark: shared 'd' among threads
void reverse_rows(int n, double T[n][n][n], double *work) {
  for (int d = 0; d < n; d++)
    for (int r = 0; r < n; r++) {
      for (int k = 0; k < n; k++)
        work[k] = T[d][r][k];
      for (int k = 0; k < n; k++)
        T[d][r][k] /= work[n - 1 - k];
    }
}

// CHECK-NEXT: remark: loop nest left as it was
double one_sum(int n, double A[n][n]) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sum += A[i][j];
  return sum;
}

// CHECK-NEXT: remark: loop nest left as it was
void small(double A[32][32], double B[32][32]) {
  for (int i = 0; i < 32; i++)
    for (int j = 0; j < 32; j++)
      A[i][j] /= B[i][j];
}

// The two cases of the inner loop have no upper bound in common.
// CHECK-NEXT: remark: shared 'i' among threads
void either_range(int n, int low, int high, double A[n][n], double B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = low; low < 0 ? j < 0 : j < high; j++)
      A[i][j] /= B[i][j];
}
