// A value that a front passes on from one column only has a buffer without
// columns. Its cells are those of different rows, and no piece of one.
//
// SIZES: 0 1 2 37 203
#include "../test.h"

KERNEL float sweep(int n, int m, float u[restrict][m]) {
  float drained = 0;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      if (j == m - 2) {
        drained += u[i][j - 1];
        u[i][j - 1] = 1;
      }
      u[i][j] = (u[i - 1][j] + u[i][j - 1] + u[i][j]) * 0.3f;
    }
  return drained;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203), m = n + 50;
  float *u = random_floats(n * m);
  printf("%a\n", sweep(n, m, (void *)u));
  PRINT_HASH(u, n * m);
}
