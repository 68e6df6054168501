// Each column of this front has a row pointer of its own, which a window that
// begins a column earlier must follow.
//
// SIZES: 0 1 2 37 203
#include "../test.h"

typedef struct {
  float x, y;
} Point;

KERNEL void filter(int n, int m, Point **frames, float out[restrict][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m - 1; j++)
      out[i][j] = out[i][j - 1] * 0.5f + frames[j][i].x + frames[j - 1][i].x;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203), m = n + 50;
  Point **frames = ALLOC(Point *, m);
  for (int j = 0; j < m; j++)
    frames[j] = (Point *)random_floats(2 * n);
  float *out = random_floats(n * m);
  filter(n, m, frames, (void *)out);
  PRINT_HASH(out, n * m);
}
