// An event moves a counter or a pointer. Later sums were formed ahead as if it
// had not.
//
// SIZES: 200
// NEVER-RUNS: a prelude cannot follow what an event does to the counter
#include "../test.h"

static KERNEL void complain(int k) { printf("%d\n", k); }

KERNEL void skip_row(int n, const double *A, const double *x, double *y) {
  for (int step = 0; step < 4; step++)
    for (int k = 0; k < n; k++) {
      double s = 0;
      for (int i = 0; i < n; i++)
        s += A[k * n + i] * x[i];
      y[k] += s;
      if (s > 1e20) {
        complain(k);
        k++;
      }
    }
}

KERNEL void change_vector(int n, const double *A, const double *x, double *z) {
  for (int step = 0; step < 4; step++) {
    const double *current = x;
    for (int k = 0; k < n; k++) {
      double s = 0;
      for (int i = 0; i < n; i++)
        s += A[k * n + i] * current[i];
      z[k] += s;
      if (s > 1e20) {
        complain(k);
        current += n;
      }
    }
  }
}

KERNEL void change_scale(int n, const double *A, const double *x, double *w) {
  for (int step = 0; step < 4; step++) {
    double scale = 1;
    for (int k = 0; k < n; k++) {
      double s = 0;
      for (int i = 0; i < n; i++)
        s += A[k * n + i] * (x[i] + scale);
      w[k] += s;
      if (s > 1e20) {
        complain(k);
        scale *= 2;
      }
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 200);
  double *A = random_doubles(n * n), *x = random_doubles(2 * n);
  double *y = ALLOC(double, n), *z = ALLOC(double, n), *w = ALLOC(double, n);
  x[0] = 1, A[3 * n] = 1e30;
  skip_row(n, A, x, y);
  change_vector(n, A, x, z);
  change_scale(n, A, x, w);
  PRINT_HASH(y, n);
  PRINT_HASH(z, n);
  PRINT_HASH(w, n);
}
