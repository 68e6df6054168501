// LLVM unrolls the short loops, and rounds w[a] * w[b] where the CPU would fuse
// it.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: compute this from constants
#include <stdio.h>
#include <stdlib.h>
static const float w[5] = {.0613f, .2447f, .3879f, .2447f, .0613f};
__attribute__((noinline)) void blur(int n, float *out, const float *in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0, weight = 0;
      for (int a = 0; a < 5; a++)
        for (int b = 0; b < 5; b++) {
          int y = i + a - 2, x = j + b - 2;
          if (y >= 0 && y < n && x >= 0 && x < n) {
            sum += w[a] * w[b] * in[y * n + x];
            weight += w[a] * w[b];
          }
        }
      out[i * n + j] = sum / weight;
    }
}
int main(void) {
  int n = 200;
  float *in = malloc(4 * n * n), *out = malloc(4 * n * n);
  for (int i = 0; i < n * n; i++)
    in[i] = i * 7919 % 256;
  blur(n, out, in);
  for (int i = 0; i < n * n; i++)
    printf("%a\n", out[i]);
}
