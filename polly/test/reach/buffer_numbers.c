// The current buffer is chosen by a number or a flag that toggles.
//
// SIZES: 0 1 3 7 37
// VARIANT: subtracted -DTYPE=int -DOTHER(c)=1-c
// VARIANT: negated -DTYPE=bool -DOTHER(c)=!c
#include "test.h"

KERNEL int diffuse(int steps, int n, double u[2][n + 1][n + 1]) {
  TYPE now = 1;
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n; i++)
      for (int j = 1; j < n; j++)
        u[OTHER(now)][i][j] = (u[now][i - 1][j] + u[now][i + 1][j] +
                               u[now][i][j - 1] + u[now][i][j + 1]) /
                              4;
    now = OTHER(now);
  }
  return now;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), cells = 2 * (n + 1) * (n + 1);
  for (int steps = 0; steps < 40; steps += steps < 3 ? 1 : 11) {
    double *u = random_doubles(cells);
    printf("%d\n", diffuse(steps, n, (void *)u));
    PRINT_HASH(u, cells);
  }
}
