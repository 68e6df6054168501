// Implicit diffusion on a double*** grid: one tridiagonal solve for each line,
// along each of the three axes.
//
// SIZES: 0 1 2 7 37
#include "../harness.h"

static double ***grid(int n) {
  double ***g = ALLOC(double **, n), *data = random_doubles((size_t)n * n * n);
  for (int i = 0; i < n; i++) {
    g[i] = ALLOC(double *, n);
    for (int j = 0; j < n; j++)
      g[i][j] = data + ((size_t)i * n + j) * n;
  }
  return g;
}

__attribute__((noinline)) void kernel_adi(int n, double r, const double *inv,
                                          const double *up, double ***u) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++) {
      for (int i = 1; i < n; i++)
        u[i][j][k] = (u[i][j][k] + r * u[i - 1][j][k]) * inv[i];
      for (int i = n - 2; i >= 0; i--)
        u[i][j][k] -= up[i] * u[i + 1][j][k];
    }
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) {
      for (int j = 1; j < n; j++)
        u[i][j][k] = (u[i][j][k] + r * u[i][j - 1][k]) * inv[j];
      for (int j = n - 2; j >= 0; j--)
        u[i][j][k] -= up[j] * u[i][j + 1][k];
    }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      for (int k = 1; k < n; k++)
        u[i][j][k] = (u[i][j][k] + r * u[i][j][k - 1]) * inv[k];
      for (int k = n - 2; k >= 0; k--)
        u[i][j][k] -= up[k] * u[i][j][k + 1];
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 150);
  double ***u = grid(n), *inv = ALLOC(double, n), *up = ALLOC(double, n),
         r = 0.4;
  for (int i = 0; i < n; i++) {
    inv[i] = 1.0 / (1.0 + 2.0 * r + (i ? r * up[i - 1] : 0.0));
    up[i] = -r * inv[i];
  }
  if (n > 0)
    RESULT(u[0][0], (size_t)n * n * n);
  while (next_run())
    for (int t = 0; t < 10; t++)
      kernel_adi(n, r, inv, up, u);
  return report();
}
