// NCHW convolution layer with zero padding tested inside the loop, bias and
// ReLU.
//
// SIZES: 0 1 2 7 37
#include "../harness.h"

__attribute__((noinline)) void
kernel_conv2d(const float *in, const float *weight, const float *bias,
              float *out, int N, int C, int H, int W, int F, int K) {
  int pad = K / 2;
  for (int n = 0; n < N; n++)
    for (int f = 0; f < F; f++)
      for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++) {
          float sum = bias[f];
          for (int c = 0; c < C; c++)
            for (int ky = 0; ky < K; ky++)
              for (int kx = 0; kx < K; kx++) {
                int iy = y + ky - pad, ix = x + kx - pad;
                if (iy >= 0 && iy < H && ix >= 0 && ix < W)
                  sum += in[((n * C + c) * H + iy) * W + ix] *
                         weight[((f * C + c) * K + ky) * K + kx];
              }
          out[((n * F + f) * H + y) * W + x] = sum > 0.0f ? sum : 0.0f;
        }
}

int main(int argc, char **argv) {
  int H = size_argument(argc, argv, 72);
  int W = H + 2, N = 2, C = H / 2 + 4, F = H - H / 3 + 1, K = 3;
  size_t out_len = (size_t)N * F * H * W;
  float *in = random_floats((size_t)N * C * H * W),
        *weight = random_floats((size_t)F * C * K * K);
  float *bias = random_floats(F), *out = ALLOC(float, out_len);
  RESULT(out, out_len);
  while (next_run())
    kernel_conv2d(in, weight, bias, out, N, C, H, W, F, K);
  return report();
}
