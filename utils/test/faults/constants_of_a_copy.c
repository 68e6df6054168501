// Polly's copy of a nest knows a stride, a setting or the arguments of a
// helper. It must not fold what the program rounds at run time.
// RUN: %{same}
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define WINDOW(result)                                                         \
  for (int c = 0; c < n; c++)                                                  \
    for (int x = 0; x < n; x++) {                                              \
      float a = 0;                                                             \
      for (int k = 0; k < taps; k++)                                           \
        if (x * s + k >= 1 && x * s + k <= width)                              \
          a += in[c * width + x * s + k - 1] * in[k];                          \
      out[c * n + x] = result;                                                 \
    }
#define LAYER int n, int taps, int s, int width, float *out, const float *in

__attribute__((noinline)) void power(LAYER) { WINDOW(powf(a, -(float)s / 2)) }

__attribute__((noinline)) void scaled(LAYER) {
  WINDOW(a * ((s + 1) * 0.1f - 0.29f))
}

__attribute__((noinline)) void by_mode(int n, float *out, const float *in,
                                       const int *mode) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float t = *mode ? rand() : 0.3f;
      out[j * n + i] = in[j * n + i] * (t * 0.7f - 0.2f);
    }
}

// Too long for LLVM to inline.
#define TERMS(k)                                                               \
  t += in[i + k] * in[i + k + 1] * 1e-9f + in[i + k + 2] * in[i + k + 3] * 1e-9f
void row(int n, float *restrict out, const float *restrict in, float a, float b,
         const float *exponent) {
  for (int i = 0; i < n; i++) {
    float t = a * b + in[i];
    TERMS(0);
    TERMS(4);
    TERMS(8);
    TERMS(12);
    TERMS(16);
    TERMS(20);
    TERMS(24);
    out[i] += t + powf(in[i], *exponent);
  }
}

__attribute__((noinline)) void rows(int n, float *restrict out,
                                    const float *restrict in) {
  float exponent = -1;
  for (int r = 0; r < n; r++)
    row(n, out + r * n, in + r * n, -0.3f, 0.7f, &exponent);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[j * n + i] += out[j * n + i];
}

// The stride of the second nest is a result of the first.
__attribute__((noinline)) void chained(int n, int taps, int width, float *out,
                                       const float *in, int is_verbose) {
  int s = 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (is_verbose)
        puts("counting");
      s += in[j * n + i] < 0;
    }
  WINDOW(a)
}

static float out[400 * 400], in[400 * 801];

static void show(void) {
  unsigned long hash = 0;
  for (size_t i = 0; i < sizeof out; i++)
    hash = hash * 31 + ((unsigned char *)out)[i];
  printf("%lx\n", hash);
}

int main(void) {
  volatile int n = 400, off = 0;
  for (int i = 0; i < 400 * 801; i++)
    in[i] = (1 + i * 7919u % 20001) / 7001.f;
  for (int s = 1 + off; s < 3; s++) {
    power(n, 9 + off, s, 2 * n, out, in);
    show();
    scaled(n, 9 + off, s, 2 * n, out, in);
    show();
  }
  int mode = off;
  by_mode(n, out, in, &mode);
  show();
  rows(n, out, in);
  show();
  chained(n, 9 + off, 2 * n, out, in, off);
  show();
}
