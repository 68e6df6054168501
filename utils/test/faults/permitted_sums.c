// A pragma lets LLVM reorder these sums. They must stay loops of unknown length
// in a function whose other nest is optimized.
// REDEFINE: %{flags} = -fopenmp-simd
// RUN: %{same}
#include <stdio.h>

static const int offsets[16] = {0, 1, 2,  3,  4,  5,  6,  7,
                                8, 9, 10, 11, 12, 13, 14, 15};

// Too long for LLVM to inline.
#define TERMS(k) s += x[i + k] * x[i + k + 1] + x[i + k + 2] * x[i + k + 3]
float total(int n, const float *x) {
  float s = 0;
#pragma omp simd reduction(+ : s)
  for (int i = 0; i < n; i++) {
    TERMS(0);
    TERMS(4);
    TERMS(8);
    TERMS(12);
    TERMS(16);
    TERMS(20);
    TERMS(24);
  }
  return s;
}

__attribute__((noinline)) void sums(int n, float *restrict out,
                                    const float *restrict in) {
  for (int i = 0; i < n; i++) {
    float s = 0;
#pragma omp simd reduction(+ : s)
    for (int k = 0; k < 16; k++)
      s += in[i + offsets[k]];
    out[i] = s;
  }
  for (int i = 0; i < n; i++)
    out[n + i] = total(24, in + i);
  for (int i = 0; i < n; i++)
    for (int j = 2; j < n; j++)
      out[j * n + i] += in[j * n + i];
}

static float out[400 * 400], in[400 * 400];

int main(void) {
  volatile int n = 400;
  for (int i = 0; i < 400 * 400; i++)
    in[i] = i * 7919u % 20001 / 7001.f;
  sums(n, out, in);
  for (int i = 0; i < 3 * n; i++)
    printf("%a\n", out[i]);
}
