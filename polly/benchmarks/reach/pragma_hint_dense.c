// Dense layer that someone once tuned with loop hints: unroll on the dot
// product, nothing that changes the result.
#include "../harness.h"

__attribute__((noinline)) void kernel_dense(int batch, int in, int out,
                                            const float *x, const float *w,
                                            const float *bias, float *y) {
  for (int b = 0; b < batch; b++)
    for (int o = 0; o < out; o++) {
      float acc = bias[o];
#pragma unroll 4
      for (int i = 0; i < in; i++)
        acc += x[b * in + i] * w[o * in + i];
      y[b * out + o] = acc > 0.0f ? acc : 0.0f;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 768), batch = 512;
  float *x = random_floats((size_t)batch * n),
        *w = random_floats((size_t)n * n), *bias = random_floats(n);
  float *y = ALLOC(float, (size_t)batch *n);
  RESULT(y, (size_t)batch * n);
  while (next_run())
    kernel_dense(batch, n, n, x, w, bias, y);
  return report();
}
