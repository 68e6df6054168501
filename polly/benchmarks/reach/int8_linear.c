// Quantized linear layer: uint8 activations with a zero point, int8 weights,
// requantized by lrintf and clamped.
#include "../harness.h"
#include <math.h>

__attribute__((noinline)) void
kernel_qlinear(int m, int n, int k, const uint8_t *x, int xzero,
               const int8_t *w, const int32_t *bias, const float *scale,
               int yzero, uint8_t *y) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      int32_t acc = bias[j];
      for (int p = 0; p < k; p++)
        acc += (x[i * k + p] - xzero) * w[j * k + p];
      long q = lrintf(acc * scale[j]) + yzero;
      y[i * n + j] = q < 0 ? 0 : q > 255 ? 255 : (uint8_t)q;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1536);
  size_t len = (size_t)n * n;
  uint8_t *x = ALLOC(uint8_t, len), *y = ALLOC(uint8_t, len);
  int8_t *w = ALLOC(int8_t, len);
  int32_t *bias = ALLOC(int32_t, n);
  float *scale = ALLOC(float, n);
  for (size_t i = 0; i < len; i++) {
    x[i] = rand_int(0, 255);
    w[i] = rand_int(-127, 127);
  }
  for (int j = 0; j < n; j++) {
    bias[j] = rand_int(-999, 999);
    scale[j] = 2e-4f + 1e-4f * rand_float();
  }
  int xzero = rand_int(120, 130), yzero = rand_int(120, 130);
  RESULT(y, len);
  while (next_run())
    kernel_qlinear(n, n, n, x, xzero, w, bias, scale, yzero, y);
  return report();
}
