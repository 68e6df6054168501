// The first access to a window loads its row pointer under a test, whose
// operand does not exist where the window is filled.
//
// SIZES: 0 1 2 37 83
#include "../test.h"

KERNEL void sweep(int n, int m, float **u, float **w) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      float old = u[i][j], extra = 0;
      u[i][j] = (u[i - 1][j] + u[i][j - 1]) * 0.5f;
      if (old > 0)
        extra = w[i][j];
      u[i][j] += extra * 0.5f;
      u[i][j] += w[i][j - 1];
    }
}

static float **random_rows(int n, int m) {
  float **rows = ALLOC(float *, n + 1), *cells = random_floats(n * m);
  for (int i = 0; i <= n; i++)
    rows[i] = cells + i * m;
  return rows;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 83), m = n + 30;
  float **u = random_rows(n, m), **w = random_rows(n, m);
  sweep(n, m, u, w);
  PRINT_HASH(u[0], n * m);
}
