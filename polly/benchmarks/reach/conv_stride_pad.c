// Convolution layer whose kernel size, stride and zero padding come from a
// layer description at run time.
//
// SIZES: 1 2 7 19
#include "../harness.h"

typedef struct {
  int cin, cout, h, w, k, stride, pad;
  float *weight, *bias;
} Conv;

__attribute__((noinline)) void kernel_conv(const Conv *l, const float *in,
                                           float *out) {
  int oh = (l->h + 2 * l->pad - l->k) / l->stride + 1,
      ow = (l->w + 2 * l->pad - l->k) / l->stride + 1;
  for (int o = 0; o < l->cout; o++)
    for (int y = 0; y < oh; y++)
      for (int x = 0; x < ow; x++) {
        float acc = l->bias[o];
        for (int c = 0; c < l->cin; c++)
          for (int r = 0; r < l->k; r++)
            for (int s = 0; s < l->k; s++) {
              int iy = y * l->stride - l->pad + r,
                  ix = x * l->stride - l->pad + s;
              if (iy >= 0 && iy < l->h && ix >= 0 && ix < l->w)
                acc += in[(c * l->h + iy) * l->w + ix] *
                       l->weight[((o * l->cin + c) * l->k + r) * l->k + s];
            }
        out[(o * oh + y) * ow + x] = acc;
      }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 56);
  Conv a = {
      64, 128, n, n, 3, 1, 1, random_floats(128 * 64 * 9), random_floats(128)};
  Conv b = {128,
            128,
            n,
            n,
            3,
            2,
            1,
            random_floats(128 * 128 * 9),
            random_floats(128)};
  size_t px = (size_t)n * n;
  float *in = random_floats(64 * px), *mid = ALLOC(float, 128 * px),
        *out = ALLOC(float, 128 * px);
  RESULT(mid, 128 * px);
  RESULT(out, 128 * px);
  while (next_run()) {
    kernel_conv(&a, in, mid);
    kernel_conv(&b, mid, out);
  }
  return report();
}
