// A layer whose weights are numbers in a codebook. Those have no bounds, so no
// guard can rule out that the codebook overlaps the output: only the caller
// knows.
#include "deduced.h"

LINKAGE KERNEL void kernel(int n, const int *codes, const float *book,
                           const float *in, float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += book[codes[i * n + k]] * in[k * n + j];
      out[i * n + j] = sum;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 600), entries = 1000;
  size_t cells = (size_t)n * n;
  int *codes = ALLOC(int, cells);
  for (size_t i = 0; i < cells; i++)
    codes[i] = rand_int(0, entries - 1);
  float *book = random_floats(entries), *in = random_floats(cells);
  float *out = ALLOC_RESULT(float, cells);
  while (next_run())
    kernel(n, codes, book, in, out);
  return report();
}
