// LLVM unrolls the short loop and folds the calls, with other bits than the
// library gives.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: compute this from constants
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void filter(int n, float *out, const float *in) {
  for (int i = 0; i < n - 12; i++)
    for (int j = 0; j < n; j++) {
      float s = 0;
      for (int a = 0; a < 13; a++)
        s += in[(i + a) * n + j] * tanhf(a * .37f);
      out[i * n + j] = s;
    }
}
int main(void) {
  int n = 200;
  float *in = malloc(4 * n * n), *out = calloc(4, n * n);
  for (int i = 0; i < n * n; i++)
    in[i] = i * 7919 % 256;
  filter(n, out, in);
  for (int i = 0; i < n * n; i++)
    printf("%a\n", out[i]);
}
