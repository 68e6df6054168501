// Row tables in which two rows are one, or in which an output row is also an
// input row.
//
// SIZES: 2 7 37 101
#include "../test.h"

KERNEL void multiply(int n, double **A, double **B, double **C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  // The rows of A, B and C, in one table.
  double *cells = ALLOC(double, 3 * n * n), **rows = ALLOC(double *, 3 * n);
  int last = 3 * n - 1;
  int last_row_at[] = {last * n, 2 * n * n, last * n - 1, 0, n * n + 1};
  for (int trial = 0; trial < 5; trial++) {
    for (int i = 0; i < 3 * n * n; i++)
      cells[i] = rand_double() / n;
    for (int i = 0; i < last; i++)
      rows[i] = cells + i * n;
    rows[last] = cells + last_row_at[trial];
    multiply(n, rows, rows + n, rows + 2 * n);
    PRINT_HASH(cells, 3 * n * n);
  }
}
