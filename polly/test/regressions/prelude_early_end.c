// An event makes the loop's own test end it early. That run counted as
// complete, and the next read rows ahead that are not there.
//
// SIZES: 300
// NEVER-RUNS: an event may change where the loop ends
#include "../test.h"

KERNEL void kernel(int n, int limit, const double *A, const double *x,
                   double *y) {
  for (int step = 0; step < 4; step++) {
    int i = 0, end;
    do {
      double s = 0;
      for (int k = 0; k < n; k++)
        s += A[i * n + k] * x[k];
      end = limit;
      if (s > 1e20)
        for (end = i; y[end] != 0;)
          end--;
      y[i + 1] += s;
    } while (++i < end);
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 300), rows = 70;
  double *A = before_guard_page(rows * n * sizeof *A), *x = random_doubles(n);
  double *y = ALLOC(double, 2 * rows + 1);
  for (int i = 0; i < rows * n; i++)
    A[i] = rand_double();
  x[0] = 1, A[(rows - 1) * n] = 1e30;
  kernel(opaque(n), opaque(2 * rows), A, x, y);
  PRINT_HASH(y, rows);
}
