// A complex sum that has turned NaN runs again, and needs the pointers to its
// rows for that. They are held in registers.
//
// SIZES: 0 1 2 37 101
#include "../test.h"
#include <complex.h>

KERNEL void solve(int n, int m, float complex **lower, float complex **x) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      float complex sum = x[j][i];
      for (int k = 0; k < i; k++)
        sum -= lower[i][k] * x[j][k];
      x[j][i] = sum;
    }
}

KERNEL void product(int n, int m, float complex **a, float complex **b,
                    float complex **c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float complex sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i][k] * b[j][k];
      c[i][j] = sum;
    }
}

static float complex **random_rows(int rows, int columns) {
  float complex **table = ALLOC(float complex *, rows);
  float complex *cells = (float complex *)random_floats(2 * rows * columns);
  for (int i = 0; i < rows; i++)
    table[i] = cells + i * columns;
  return table;
}

// The sign and payload of a NaN may differ.
static void print_rows(float complex **table, int rows, int columns) {
  float *parts = ALLOC(float, 2 * rows * columns), *next = parts;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      *next++ = isnan(crealf(table[i][j])) ? 7 : crealf(table[i][j]);
      *next++ = isnan(cimagf(table[i][j])) ? 7 : cimagf(table[i][j]);
    }
  PRINT_HASH(parts, 2 * rows * columns);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 101), m = n + 30;
  float complex **lower = random_rows(n, n), **x = random_rows(m, n),
                **c = random_rows(m, n);
  if (n > 2)
    lower[n - 1][1] = __builtin_complex(INFINITY, INFINITY);
  product(n, m, x, lower, c);
  solve(n, m, lower, x);
  print_rows(c, m, n);
  print_rows(x, m, n);
}
