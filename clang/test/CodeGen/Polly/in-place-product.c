// A sum over the old values of its own array gets a register tile.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=haswell -O3 -g -mllvm -polly \
// RUN:   -Rpass=polly -Rpass-missed=polly -fno-caret-diagnostics -S %s \
// RUN:   -o /dev/null 2>&1 | FileCheck %s

// CHECK: remark: packed 'B' and 'L', {{.*}} register tile, vectorized over 'j'
void rows_downwards(int n, double L[n][n], double B[n][n]) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < i; k++)
        B[i][j] += L[i][k] * B[k][j];
}

// Here the sum reads its own cell on the way.
// CHECK-NEXT: remark:
// CHECK-NOT: packed 'B'
void through_own_cell(int n, double L[n][n], double B[n][n]) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j < n; j++)
      for (int k = 0; k <= i; k++)
        B[i][j] += L[i][k] * B[k][j];
}
