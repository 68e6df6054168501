// A register takes over all reads of its cell. It must not be loaded through a
// read that finds its row only under a condition, or chooses between two rows.
//
// SIZES: 0 1 2 37 200
#include "../test.h"

KERNEL void chosen_row(int n, int m, double **lower, double **x, double **gain,
                       double **other) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      for (int k = 0; k < i; k++)
        x[i][j] -= lower[i][k] * x[k][j] * (i < n - 20 ? gain : other)[i][j] *
                   (i < n - 20 ? other : gain)[i][j];
}

KERNEL void later_rows(int n, int m, double **lower, double **x,
                       double **gain) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      for (int k = 0; k < i; k++)
        x[i][j] -=
            lower[i][k] * x[k][j] * (i > 9 ? gain[i][j] : 1) * gain[i][j];
}

KERNEL void either_branch(int n, int m, int scales, double **lower, double **x,
                          double **gain) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      for (int k = 0; k < i; k++) {
        double term = lower[i][k] * x[k][j];
        if (scales)
          term *= gain[i][j];
        else
          term += gain[i][j];
        x[i][j] -= term;
      }
}

static double **random_rows(int rows, int columns) {
  double **table = ALLOC(double *, rows);
  double *cells = random_doubles(rows * columns);
  for (int i = 0; i < rows * columns; i++)
    cells[i] /= rows;
  for (int i = 0; i < rows; i++)
    table[i] = cells + i * columns;
  return table;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 200), m = n + 30, rows = n + 1;
  double **lower = random_rows(rows, m), **x = random_rows(rows, m),
         **gain = random_rows(rows, m), **other = random_rows(rows, m);
  chosen_row(n, m, lower, x, gain, other);
  PRINT_HASH(x[0], n * m);
  fflush(stdout);
  later_rows(n, m, lower, x, gain);
  PRINT_HASH(x[0], n * m);
  for (int flag = 0; flag < 2; flag++) {
    either_branch(n, m, opaque(flag), lower, x, gain);
    PRINT_HASH(x[0], n * m);
  }
}
