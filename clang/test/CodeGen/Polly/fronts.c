// The rows of a recurrence run in lanes, and pass cells on in registers.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver4 -O3 -g -mllvm -polly \
// RUN:   -Rpass=polly -S -emit-llvm %s -o %t 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=masked.gather \
// RUN:   --implicit-check-not=masked.scatter < %t

#define MAX(a, b) ((a) > (b) ? (a) : (b))

// CHECK: :[[@LINE+5]]:3: remark: vectorized over {{[0-9]+}} iterations of 'i' along a wavefront
// IR: call <{{[0-9]+}} x i32> @llvm.smax
int rolling_row(int n, int m, const char *a, const char *b, int *H, int *at) {
  int best = 0, row = 0;
  // Each row keeps its own best score, and the place of that.
  for (int i = 0; i < n; i++) {
    int corner = 0, left = 0;
    for (int j = 0; j < m; j++) {
      int h = corner + (a[i] == b[j] ? 1 : -3), gap = MAX(left, H[j]) - 3;
      corner = H[j];
      H[j] = left = h = MAX(h, gap);
      if (h > best)
        best = h, row = i;
    }
  }
  *at = row;
  return best;
}

// The two sides of a branch together write every cell.
// CHECK: :[[@LINE+2]]:3: remark: vectorized over {{[0-9]+}} iterations of 'i' along a wavefront
void table(int n, int m, const char *a, const char *b, int **L) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      if (a[i] == b[j])
        L[i][j] = L[i - 1][j - 1] + 1;
      else
        L[i][j] = MAX(L[i - 1][j], L[i][j - 1]);
}

// A window would store cells that this leaves alone.
// CHECK-NOT: :[[@LINE+2]]:3: remark: vectorized over {{[0-9]+}} iterations
void some_cells(int n, int m, const char *a, const char *b, int L[][m + 1]) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      if (a[i] == b[j])
        L[i][j] = L[i - 1][j] + L[i][j - 1];
}

// CHECK: :[[@LINE+2]]:3: remark: vectorized over {{[0-9]+}} iterations of 'i' by transposing
void independent_rows(int n, int m, float y[][m], const float x[][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++)
      y[i][j] = x[i][j] / (2 + y[i][j - 1]);
}

// The lanes may also take the inner loop.
// CHECK: :[[@LINE+2]]:3: remark: vectorized over {{[0-9]+}} iterations of 'i' by transposing
void rotations(int n, int m, const float *c, const float *s, float A[][m]) {
  for (int j = 0; j < m - 1; j++)
    for (int i = 0; i < n; i++) {
      float left = A[i][j], right = A[i][j + 1];
      A[i][j] = c[j] * left + s[j] * right;
      A[i][j + 1] = c[j] * right - s[j] * left;
    }
}
