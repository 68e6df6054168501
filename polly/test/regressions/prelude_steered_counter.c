// An event moves the counter, not by a value but through the number of times
// that a later loop runs. Sums were then formed ahead for the wrong rows.
//
// SIZES: 300
// NEVER-RUNS: an event decides how far the counter moves
#include "../test.h"

KERNEL void kernel(int n, const int *group, const double *A, const double *x,
                   double *y) {
  for (int step = 0; step < 4; step++)
    for (int i = 0; i < n; i++) {
      double s = 0;
      for (int k = 0; k < n; k++)
        s += A[i * n + k] * x[k];
      int dropped = 0;
      if (s > 1e20)
        while (group[i + dropped + 1] == group[i])
          dropped++;
      y[i] = s;
      while (dropped-- > 0)
        y[++i] = 0;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 300);
  double *A = random_doubles(n * n), *x = random_doubles(n);
  double *y = ALLOC(double, n);
  x[0] = 1, A[3 * n] = 1e30;
  int *group = ALLOC(int, n);
  for (int i = 0; i < n; i++)
    group[i] = i / 3;
  kernel(n, group, A, x, y);
  PRINT_HASH(y, n);
}
