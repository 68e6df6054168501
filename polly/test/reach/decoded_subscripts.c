// One counter that is divided into subscripts, and a table that is indexed by a
// remainder.
//
// SIZES: 0 1 2 7 37
// EXPECT-RUNS: fast overlap
#include "../test.h"

KERNEL void to_columns(int channels, int n, int side, const float *image,
                       float *columns) {
  int out = n - side + 1;
  for (int c = 0; c < channels * side * side; c++) {
    int s = c % side, r = c / side % side, plane = c / side / side;
    for (int y = 0; y < out; y++)
      for (int x = 0; x < out; x++)
        columns[(y * out + x) * channels * side * side + c] =
            image[(plane * n + y + r) * n + x + s];
  }
}

KERNEL void add_bias(int first, int end, int n, const float *bias, float *y) {
  for (int c = first; c < end; c++)
    y[c] += bias[c / n];
}

KERNEL void transform(int n, const float *table, const float *x, float *y) {
  for (int b = 0; b < n; b++)
    for (int k = 0; k < n; k++) {
      float s = 0;
      for (int j = 0; j < n; j++)
        s += x[b * n + j] * table[j * k % n];
      y[b * n + k] = s;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), cells = 18 * (n + 2) * (n + 2);
  float *x = random_floats(cells), *y = random_floats(cells);
  for (int side = -1; side <= 3; side += 2) {
    to_columns(2, n, opaque(side), x + cells / 2, y);
    PRINT_HASH(y, cells);
  }
  for (int first = -n; first <= n; first += n / 2 + 1) {
    add_bias(first, n * n - first / 2, n, x + 1, y + n);
    PRINT_HASH(y, cells);
  }
  add_bias(0, n * n, n, y, y);
  float *table = before_guard_page(n * sizeof(float));
  memcpy(table, x, n * sizeof(float));
  transform(n, table, x, y);
  PRINT_HASH(y, cells);
  transform(n, y + n, x, y);
  PRINT_HASH(y, cells);
}
