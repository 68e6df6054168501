// Missed optimization: rows cleared by memset and then accumulated as doubles
// in the same nest.
#include "digest.h"

__attribute__((noinline)) static void product(int n, double c[restrict n][n],
                                              double a[restrict n][n],
                                              double b[restrict n][n]) {
  for (int i = 0; i < n; i++) {
    memset(c[i], 0, n * sizeof(double));
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
  }
}

int main(void) {
  int n = opaque(203);
  size_t count = (size_t)n * n;
  double *m = malloc(3 * count * sizeof *m);
  if (!m)
    return 1;
  for (size_t i = 0; i < 3 * count; i++)
    m[i] = (double)(i * 7 % 13) - 6;
  product(n, (void *)m, (void *)(m + count), (void *)(m + 2 * count));
  absorb(m, count * sizeof *m);
  free(m);
  return print_digest();
}
