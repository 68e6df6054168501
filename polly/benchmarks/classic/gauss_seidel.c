// Gauss-Seidel sweeps in place, with the nine-point Laplacian.
#include "../harness.h"

KERNEL void kernel(int sweeps, int n, double u[n][n]) {
  for (int t = 0; t < sweeps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        double sides = u[i][j - 1] + u[i][j + 1] + u[i - 1][j] + u[i + 1][j];
        double corners = u[i - 1][j - 1] + u[i - 1][j + 1] + u[i + 1][j - 1] +
                         u[i + 1][j + 1];
        u[i][j] = (4 * sides + corners) / 20;
      }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1500), sweeps = n / 100 + 5;
  void *u = result_matrix(n, n);
  while (next_run())
    kernel(sweeps, n, u);
  return report();
}
