// A call gives back the last rows of an array, and the loop ends before it
// comes to them. Sums formed ahead read them, since an earlier run had.
//
// SIZES: 512
#include "../test.h"

static int rows_left;
static size_t row_bytes;

static KERNEL void shrink(double *A) {
  mprotect((char *)A + 5 * row_bytes, (rows_left - 5) * row_bytes, PROT_NONE);
  rows_left = 5;
  A[4 * row_bytes / sizeof *A] = 1e30;
}

KERNEL void iterate(int rows, int n, double *A, const double *x, double *y) {
  for (int step = 0; step < 4; step++) {
    if (step == 3)
      shrink(A);
    for (int k = 0; k < rows; k++) {
      double s = 0;
      for (int i = 0; i < n; i++)
        s += A[k * n + i] * x[i];
      if (s > 1e20)
        break;
      y[k] += s;
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 512), rows = rows_left = 64;
  row_bytes = n * sizeof(double);
  double *A = before_guard_page(rows * row_bytes), *x = random_doubles(n);
  double *y = ALLOC(double, rows);
  memcpy(A, random_doubles(rows * n), rows * row_bytes);
  x[0] = 1;
  iterate(rows, n, A, x, y);
  PRINT_HASH(y, rows);
}
