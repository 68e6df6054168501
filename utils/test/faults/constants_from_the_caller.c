// Constants that come by inlining, or through a local array, are folded too.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK-COUNT-2: compute this from constants
#include <math.h>
#include <stdio.h>
enum { N = 200 };
float in[N * N], out[N * N];
volatile int size = N;
static inline void smooth(int n, int taps, float rate) {
  for (int i = 0; i < n - taps; i++)
    for (int j = 0; j < n; j++) {
      float s = 0;
      for (int a = 0; a < taps; a++)
        s += in[(i + a) * n + j] * tanhf(a * rate);
      out[i * n + j] += s;
    }
}
__attribute__((noinline)) void wide(int n) { smooth(n, 13, .37f); }
__attribute__((noinline)) void narrow(int n) { smooth(n, 7, .41f); }
__attribute__((noinline)) void weighted(int n) {
  float w[3];
  for (int a = 0; a < 3; a++)
    w[a] = .3f + a / 7.f;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      for (int a = 0; a < 3; a++)
        out[i * n + j] += w[a] * sinhf(w[2 - a]);
}
int main(void) {
  for (int i = 0; i < N * N; i++)
    in[i] = i * 7919 % 256;
  wide(size), narrow(size), weighted(size);
  fwrite(out, 1, sizeof out, stdout);
}
