// LLVM unrolls the taps, threads their tests, and folds the total with a fused
// multiply-add that the CPU does not have.
// REDEFINE: %{flags} = -mllvm -polly-process-unprofitable -O3
// RUN: %{same}
#include <stdio.h>

static const double weights[] = {.6288, .5998, .3127, .0828,
                                 .5461, .5599, .1348};

__attribute__((noinline)) void blur(int m, int n, double *in, double *out) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) {
      double s = 0, total = 0;
      for (int a = 0; a < 7; a++)
        if (j + a < n) {
          s += in[i * (n + 16) + j + a] * weights[a] * 0.37;
          total += weights[a] * 0.37;
        }
      out[i * n + j] = s / total;
    }
}

int main(void) {
  static double in[4 * 30], out[4 * 14];
  volatile int m = 4, n = 14;
  for (int i = 0; i < 4 * 30; i++)
    in[i] = 1 + i / 7.0;
  blur(m, n, in, out);
  for (int i = 0; i < 4 * 14; i++)
    printf("%a\n", out[i]);
}
