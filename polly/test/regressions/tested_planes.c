// The nest overwrites what it tests, and so never comes to the planes that are
// null. The guard went through them before it looked for that overlap.
//
// SIZES: 64
#include "../test.h"

KERNEL void sweep(int n, const double *mask, double ***u, double *out) {
  for (int i = 0; i < n; i++)
    if (mask[i] > 0)
      for (int k = 0; k < n; k++)
        for (int j = 0; j < n; j++)
          out[j * n + k] -= u[i][j][k];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 64);
  double ***u = ALLOC(double **, n), *cells = ALLOC(double, n *n *n);
  for (int i = 0; i < n * n * n; i++)
    cells[i] = 2;
  for (int shared = 0; shared < 2; shared++) {
    double *mask = ALLOC(double, n *n);
    double *out = shared ? mask : ALLOC(double, n *n);
    for (int i = 0; i < n; i++) {
      mask[i] = 1;
      u[i] = shared && i ? NULL : ALLOC(double *, n);
      for (int j = 0; u[i] && j < n; j++)
        u[i][j] = cells + (i * n + j) * n;
    }
    sweep(n, mask, u, out);
    PRINT_HASH(out, n * n);
  }
}
