// The rows of a filter's output are as long as a difference of two sizes.
//
// SIZES: 0 1 2 7 37
// VARIANT: down -DDOWN
// VARIANT: up
#include "test.h"

KERNEL void filter(int rows, int taps, int width, const unsigned *in,
                   const unsigned *weights, unsigned *out) {
  int columns = width - taps + 1;
#ifdef DOWN
  for (int y = rows - 1; y >= 0; y--)
#else
  for (int y = 0; y < rows; y++)
#endif
    for (int x = 0; x < columns; x++)
      for (int t = 0; t < taps; t++)
        out[y * columns + x] += weights[t] * in[y * width + x + t];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), cells = n * (n + 1);
  unsigned *in = ALLOC(unsigned, cells + n), *out = ALLOC(unsigned, cells + n);
  for (int taps = 1; taps <= n + 2; taps += n / 4 + 1) {
    for (int i = 0; i < cells + n; i++)
      in[i] = rand_int(-9, 9);
    filter(n, taps, n, in, in + n / 2, out);
    filter(n / 2, taps, n, out, in, in);
    PRINT_HASH(in, cells + n);
    PRINT_HASH(out, cells + n);
  }
}
