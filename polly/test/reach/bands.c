// Loops whose range slides along with an outer counter, and neighbourhoods with
// a test for their borders. Neither reads beyond the ends of an array.
//
// SIZES: 0 1 2 9 70 201
// EXPECT-RUNS: fast overlap
#include "../test.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

KERNEL void convolve(int n, int w, const double *x, const double *h,
                     double *y) {
  for (int i = 0; i < n + w - 1; i++) {
    double s = 0;
    for (int j = MAX(0, i - w + 1); j <= MIN(i, n - 1); j++)
      s += x[j] * h[i - j];
    y[i] = s;
  }
}

// It counts down, and uses the value of its counter.
KERNEL void moment(int n, int w, const double *x, double *y) {
  for (int i = w; i < n; i++) {
    double s = 0;
    for (int j = i; j > i - w; j--)
      s += x[MIN(j + 1, n - 1)] * j;
    y[i] = s;
  }
}

// A width may stand for no limit at all.
KERNEL void share(int n, int w, const double *A, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double near = 0, all = 0;
    for (int j = MAX(0, i - w); j < MIN(n, i + w + 1); j++)
      near += A[i * n + j];
    for (int j = 0; j < n; j++)
      all += A[i * n + j] * x[j];
    y[i] = near / all;
  }
}

KERNEL void count_neighbours(int n, const uint8_t *cells, uint8_t *counts) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      int alive = 0;
      for (int p = -1; p <= 1; p++)
        for (int q = -1; q <= 1; q++)
          if (y + p >= 0 && y + p < n && x + q >= 0 && x + q < n && (p || q))
            alive += cells[(y + p) * n + x + q];
      counts[y * n + x] = alive;
    }
}

static double *reals(int count) {
  double *cells = before_guard_page(sizeof(double) * count);
  for (int i = 0; i < count; i++)
    cells[i] = rand_double();
  return cells;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 70);
  for (int w = 1; w < 2000; w *= 6) {
    double *x = reals(n), *h = reals(w), *y = reals(n + w - 1);
    convolve(n, w, x, h, y);
    PRINT_HASH(y, n + w - 1);
    convolve(n, w, y, h, y);
    PRINT_HASH(y, n + w - 1);
    moment(n, w, x, y);
    PRINT_HASH(y, n);
  }

  double *shares = reals(n);
  share(n, opaque(2000000000), reals(n * n), reals(n), shares);
  PRINT_HASH(shares, n);

  uint8_t *cells = before_guard_page(n * n), *counts = before_guard_page(n * n);
  for (int i = 0; i < n * n; i++)
    cells[i] = rand_int(0, 1);
  count_neighbours(n, cells, counts);
  PRINT_HASH(counts, n * n);
  count_neighbours(n, cells, cells);
  PRINT_HASH(cells, n * n);
}
