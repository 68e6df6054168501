// Sequences of plane rotations over the columns of a matrix. Every matrix ends
// at a page that faults.
//
// SIZES: 0 1 2 7 37 64 65 500
// EXPECT-RUNS: fast overlap
#include "../test.h"
#include <math.h>

KERNEL void neighbours(int m, int n, const double *c, const double *s,
                       double *A) {
  for (int j = 0; j < n - 1; j++)
    for (int i = 0; i < m; i++) {
      double right = A[i * n + j + 1];
      A[i * n + j + 1] = c[j] * right - s[j] * A[i * n + j];
      A[i * n + j] = s[j] * right + c[j] * A[i * n + j];
    }
}

KERNEL void with_the_last(int m, int n, const double *c, float A[][n]) {
  for (int j = 0; j < n - 1; j++)
    for (int i = 0; i < m; i++) {
      float own = A[i][j], last = A[i][n - 1], cosine = c[j];
      A[i][j] = cosine * own + 0.5f * last;
      A[i][n - 1] = cosine * last - 0.5f * own;
    }
}

// Each rotation comes from the one before, and they go from right to left.
KERNEL double chase(int m, int n, double *d, double **V) {
  double bulge = 1;
  for (int j = n - 2; j >= 0; j--) {
    double length = sqrt(bulge * bulge + d[j] * d[j]);
    double c = d[j] / length, s = bulge / length;
    d[j + 1] = length;
    bulge = s * d[j] + 0.25;
    for (int i = 0; i < m; i++) {
      double right = V[i][j + 1];
      V[i][j + 1] = s * V[i][j] + c * right;
      V[i][j] = c * V[i][j] - s * right;
    }
  }
  return bulge;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), m = n + 3;
  double *A = before_guard_page(sizeof(double) * m * n);
  float *F = before_guard_page(sizeof(float) * m * n);
  double *c = random_doubles(n), *s = random_doubles(n);
  double **rows = ALLOC(double *, m);
  for (int i = 0; i < m * n; i++)
    F[i] = A[i] = rand_double();
  for (int i = 0; i < m; i++)
    rows[i] = A + i * n;

  neighbours(m, n, c, s, A);
  PRINT_HASH(A, m * n);
  with_the_last(m, n, c, (void *)F);
  PRINT_HASH(F, m * n);
  printf("%a\n", chase(m, n, c, rows));
  PRINT_HASH(A, m * n), PRINT_HASH(c, n);
  printf("%a\n", chase(m, n, rows[1], rows));
  rows[2] = rows[0];
  printf("%a\n", chase(m, n, s, rows));
  PRINT_HASH(A, m * n);
}
