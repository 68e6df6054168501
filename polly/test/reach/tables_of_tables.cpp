// Three subscripts through tables, whose rows may or may not lie at constant
// steps. The corners that a stencil does not read are null.
//
// SIZES: 0 1 2 3 19
// EXPECT-RUNS: fast shape
#include "../test.h"
#include <vector>

template <typename Grid> KERNEL void sweep(int n, Grid &u) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      for (int i = 1; i < n; i++)
        u[i][j][k] = (u[i][j][k] + u[i - 1][j][k]) / 3;
}

KERNEL void smooth(int n, float ***u, float *out) {
  for (int k = 0; k < n; k++)
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++)
        out[(i * n + j) * n + k] =
            u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 19), rows = n * n, cells = rows * (n + 1);
  printf("%d\n", n);
  // Tight, padded, sharing cells, descending, and with one row elsewhere.
  for (int layout = 0; layout < 5 && n; layout++) {
    float *data = random_floats(cells), *out = ALLOC(float, cells);
    float ***u = ALLOC(float **, n);
    int step = n + (layout == 1) - (layout == 2);
    for (int r = 0; r < rows; r++) {
      if (r % n == 0)
        u[r / n] = (float **)before_guard_page(n * sizeof(float *));
      u[r / n][r % n] = data + (layout == 3 ? rows - 1 - r : r) * step;
    }
    if (layout == 4)
      u[n - 1][n / 2] = data;
    sweep(n, u);
    u[0][0] = u[n - 1][n - 1] = nullptr;
    smooth(n, u, out);
    PRINT_HASH(data, cells);
    PRINT_HASH(out, cells);
  }

  using Plane = std::vector<std::vector<double>>;
  std::vector<Plane> v(n, Plane(n, std::vector<double>(n)));
  for (int c = 0; c < rows * n; c++)
    v[c / rows][c / n % n][c % n] = rand_double();
  sweep(n, v);
  for (int r = 0; r < rows; r += 7)
    PRINT_HASH(v[r / n][r % n].data(), n);
}
