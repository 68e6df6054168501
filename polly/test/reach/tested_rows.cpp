// The pointer to a row is loaded only if a factor is not zero, and the table
// ends where the factors do.
//
// SIZES: 0 1 2 13 37
// EXPECT-RUNS: fast overlap
#include "../test.h"
#include <vector>

KERNEL void product(int n, double **A, double **B, double **C) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      if (A[i][k] != 0)
        for (int j = 0; j < n; j++)
          C[i][j] += A[i][k] * B[k][j];
}

// Where the first row of C is `mask`, it switches the other rows off.
KERNEL void masked(int n, const double *mask, double **C) {
  for (int i = 0; i < n; i++) {
    if (mask[i] <= 0)
      continue;
    for (int j = 0; j < n; j++)
      C[i][j] = -1 - j;
  }
}

using Matrix = std::vector<std::vector<float>>;

KERNEL void combine(size_t n, const float *x, const Matrix &M, float *y) {
  for (size_t i = 0; i != n; i++)
    if (x[i])
      for (size_t j = 0; j < n; j++)
        y[j] += x[i] * M[i][j];
}

static double **table(int rows, int n, double *cells) {
  double **result = (double **)before_guard_page(rows * sizeof *result);
  for (int i = 0; i < rows; i++)
    result[i] = cells + i * n;
  return result;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), cells = n * n;
  printf("%d\n", n);
  for (int trial = 0; trial < 4 && n; trial++) {
    double *A = random_doubles(cells), *C = random_doubles(cells);
    int used = trial == 2 ? n / 2 : n;
    for (int at = 0; at < cells; at++)
      if (at % n >= used || (trial == 1 && at == cells - n - 1))
        A[at] = 0;
    product(n, table(n, n, A), table(used, n, random_doubles(cells)),
            table(n, n, trial == 3 ? A : C));
    PRINT_HASH(A, cells);
    PRINT_HASH(C, cells);

    for (int i = 0; i < n; i++)
      A[i] = 1;
    masked(n, A, trial ? table(n, n, C) : table(1, n, A));
    PRINT_HASH(A, n);
    PRINT_HASH(C, cells);

    float *x = random_floats(n), *y = random_floats(n);
    for (int i = used; i < n; i++)
      x[i] = 0;
    combine(n, x, Matrix(used, std::vector<float>(y, y + n)), trial ? y : x);
    PRINT_HASH(x, n);
    PRINT_HASH(y, n);
  }
}
