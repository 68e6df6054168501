// Triangular problems that are independent of each other run one to a lane.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu znver4 -O3 -mllvm -polly \
// RUN:   -mllvm -polly-process-unprofitable -Rpass=polly -emit-llvm %s -o %t -verify

void forward(int n, const double *L, double *B) {
  // expected-remark-re@+1 {{cached 'B', {{.*}}8x24 register tile, vectorized over 'j'}}
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      for (int k = 0; k < i; k++)
        B[j * n + i] -= L[i * n + k] * B[j * n + k];
}

// Each sum begins with the result before it, so no rows can be jammed.
void backward(int n, const double *U, double *B) {
  // expected-remark-re@+1 {{cached 'B', 1x{{[0-9]+}} register tile, vectorized over 'j'}}
  for (int j = 0; j < n; j++)
    for (int i = n - 1; i >= 0; i--)
      for (int k = i + 1; k < n; k++)
        B[j * n + i] -= U[i * n + k] * B[j * n + k];
}

// The last terms of a row want what the rows beside it overwrite.
void from_old_values(int n, double L[n][n], double B[n][n]) {
  // expected-remark-re@+1 {{cached 'B', {{.*}}8x24 register tile, vectorized over 'j'}}
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < i; k++)
        B[i][j] += L[i][k] * B[k][j];
}

// The lanes follow two loops, of which one has a condition of its own.
void by_whole_rows(int n, double U[n][n], double B[n][n]) {
  // expected-remark-re@+1 {{always holds, cached 'B', {{.*}}8x24 register tile, vectorized over 'j'}}
  for (int k = 0; k < n; k++) {
    for (int i = 0; i < k; i++)
      if (U[k][i] != 0)
        for (int j = 0; j < n; j++)
          B[i][j] += U[k][i] * B[k][j];
    if (U[k][k] != 1)
      for (int l = 0; l < n; l++)
        B[k][l] *= U[k][k];
  }
}

// What is tested here is a result, so each tile looks again.
void skip_zeros(int n, const double *L, double *B) {
  // expected-remark@+1 {{always holds, cached 'B', 8x24 register tile, vectorized over 'j'}}
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      if (B[j * n + k] != 0) {
        B[j * n + k] /= L[k * n + k];
        for (int i = k + 1; i < n; i++)
          B[j * n + i] -= B[j * n + k] * L[k * n + i];
      }
}

// Each row is a problem, triangular or not, and is gone over many times.
void sweeps(int n, int steps, const double *c, double *restrict A) {
  // expected-remark-re@+1 {{cached 'A', 1x{{[0-9]+}} register tile, vectorized over 'i'}}
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++)
      for (int k = 1; k < n; k++)
        A[i * n + k] += c[t * n + k] * A[i * n + k - 1];
}

// Each block of columns takes the earlier ones in one go.
void orthogonalize(int m, int n, double Q[m][n]) {
  // expected-remark-re@+1 {{cached 'Q', 1x{{[0-9]+}} register tile, vectorized over 'j'}}
  for (int k = 0; k < n; k++)
    for (int j = k + 1; j < n; j++) {
      double s = 0;
      for (int i = 0; i < m; i++)
        s += Q[i][k] * Q[i][j];
      for (int i = 0; i < m; i++)
        Q[i][j] -= s * Q[i][k];
    }
}

// A single problem runs some of its rows together.
void symmetric(int n, double A[n][n], double *x, double *y) {
  for (int i = 0; i < n; i++) { // expected-remark {{iterations of 'i'}}
    double s = 0;
    for (int k = 0; k < i; k++) {
      y[k] += A[i][k] * x[i];
      s += A[i][k] * x[k];
    }
    y[i] += s;
  }
}

// With a stride of 2, only a row of one cell could fall between two windows.
void convolve(int outputs, int n, int taps, int pad, const float *w,
              const float *x, float *y) {
  for (int o = 0; o < outputs; o++) // expected-remark {{register tile}}
    for (int t = 0; t < n; t++)
      for (int r = 0; r < taps; r++)
        if (2 * t + r >= pad && 2 * t + r < n + pad)
          y[o * n + t] += w[o * taps + r] * x[2 * t + r - pad];
}
