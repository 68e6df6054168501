// Ranges that slide along become windows, and borders come off on all sides.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu x86-64-v3 -O3 -mllvm -polly \
// RUN:   -Rpass=polly -Rpass-missed=polly -emit-llvm %s -o %t -verify

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void moving_sum(int n, int w, const float *x, float *y) {
  for (int i = 0; i < n; i++) { // expected-remark {{register tile}}
    float s = 0;
    for (int j = MAX(i - w, 0); j <= i; j++)
      s += x[j];
    y[i] = s;
  }
}

void neighbours(int n, const unsigned char *cells, unsigned char *counts) {
  for (int y = 0; y < n; y++) // expected-remark {{split the borders off}}
    for (int x = 0; x < n; x++) {
      int alive = 0;
      for (int p = -1; p <= 1; p++)
        for (int q = -1; q <= 1; q++)
          if (y + p >= 0 && y + p < n && x + q >= 0 && x + q < n && (p || q))
            alive += cells[(y + p) * n + x + q];
      counts[y * n + x] = alive;
    }
}

// The channels of a pixel stay within the loop that moves.
void by_columns(int w, int h, const unsigned char *in, unsigned char *out) {
  for (int x = 0; x < w; x++) // expected-remark {{innermost}}
    for (int y = 0; y < h; y++)
      for (int c = 0; c < 3; c++)
        out[(y * w + x) * 3 + c] = 255 - in[(y * w + x) * 3 + c];
}
