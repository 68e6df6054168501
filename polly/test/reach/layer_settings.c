// Layers whose stride, dilation, padding and mode come at run time. The new
// code serves the usual values, and the others run the original loops.
//
// SIZES: 0 1 2 7 37
// EXPECT-RUNS: fast overlap
#include "../test.h"

typedef struct {
  int inputs, outputs, taps, stride, dilation, pad, mode;
} Layer;

KERNEL void convolve(const Layer *l, int n, const float *x, const float *w,
                     float *y) {
  int length =
      (n + 2 * l->pad - l->dilation * (l->taps - 1) - 1) / l->stride + 1;
  for (int o = 0; o < l->outputs; o++)
    for (int t = 0; t < length; t++) {
      float s = 0;
      for (int c = 0; c < l->inputs; c++)
        for (int r = 0; r < l->taps; r++) {
          int at = t * l->stride + r * l->dilation - l->pad;
          if (at < 0 || at >= n)
            continue;
          s += x[c * n + at] * w[(o * l->inputs + c) * l->taps + r];
        }
      y[o * length + t] = s;
    }
}

KERNEL int connect(const Layer *l, int n, const float *x, const float *w,
                   float *y) {
  for (int b = 0; b < n; b++)
    for (int o = 0; o < n; o++) {
      float s = 0;
      for (int i = 0; i < n; i++)
        s += x[b * n + i] * w[o * n + i];
      switch (l->mode) {
      case 0:
        break;
      case 1:
        s = s > 1 ? s : 0;
        break;
      case 2:
        printf("%a\n", s);
        break;
      default:
        return b - 1;
      }
      y[b * n + o] = s;
    }
  return n;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), cells = (n + 12) * (n + 12);
  float *x = random_floats(cells), *w = random_floats(cells),
        *y = random_floats(cells);
  for (int round = 0; round < 12; round++) {
    Layer l = {3,         9,        1 + round % 4, 1 + round % 3, 1 + round / 9,
               round % 2, round % 4};
    convolve(&l, n, x, w, round == 6 ? x : y);
    PRINT_HASH(y, cells);
    printf("%d\n", connect(&l, n, x, w, y));
    PRINT_HASH(y, cells);
  }
}
