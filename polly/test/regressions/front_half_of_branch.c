// Both sides of a branch write the cell, but only one of them is in the front.
// It must keep what the other has written ahead of it.
//
// SIZES: 0 1 2 37 203
#include "../test.h"

KERNEL void spread(int n, int m, float u[restrict][m], float wall[restrict][m],
                   float seen[restrict][m]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      if (wall[i][j] > 0.9f) {
        u[i][j] = 7;
        seen[i][j] = 1;
      } else {
        u[i][j] = (u[i - 1][j] + u[i][j - 1]) * 0.45f;
      }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203), m = n + 30;
  float *u = random_floats(n * m), *wall = random_floats(n * m);
  float *seen = ALLOC(float, n *m);
  spread(n, m, (void *)u, (void *)wall, (void *)seen);
  PRINT_HASH(u, n * m);
}
