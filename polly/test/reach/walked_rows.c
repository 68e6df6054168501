// Pointers and indices that run along chosen rows or through a packed triangle,
// whose last cell may be the first result. Inner loops read a running variable.
//
// SIZES: 1 2 3 37
// EXPECT-RUNS: fast overlap
#include "../test.h"

KERNEL void lower(int n, const double *packed, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int j = 0; j <= i; j++)
      s += *packed++ * x[j];
    y[i] = s;
  }
}

KERNEL int upper(int n, const double *packed, const double *x, double *y) {
  int at = 0;
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int j = i; j < n; j++)
      y[i] += packed[at++] * x[j];
  }
  return at;
}

KERNEL void chosen(int n, const int *rows, const double *A, double *y) {
  double x = A[0];
  for (int i = 0; i < n; i++, x += 0.125) {
    const double *cell = A + rows[i] * n;
    double s = 0;
    for (int j = 0; j < n; j++)
      s = s / x + *cell++;
    y[i] = s;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), cells = n * (n + 1) / 2;
  int *rows = ALLOC(int, n);
  for (int i = 0; i < n; i++)
    rows[i] = rand_int(0, n - 1);
  for (int shared = 0; shared < 2; shared++) {
    double *A = random_doubles(n * n + n), *x = random_doubles(n);
    lower(n, A, x, A + cells - shared);
    printf("%d\n", upper(n, A, x, A + cells - shared));
    chosen(n, rows, A, x);
    PRINT_HASH(A, cells + n);
    PRINT_HASH(x, n);
  }
}
