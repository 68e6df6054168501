// A statement that only one lane runs has subscripts without the lane. It must
// not write its cache as if each lane had a cell.
//
// SIZES: 0 1 2 37 203
// VARIANT: next -DCOLUMN=k+1
// VARIANT: last -DCOLUMN=n-1
#include "../test.h"

#ifndef COLUMN
#define COLUMN k + 1
#endif

KERNEL void factor(int n, int m, double A[restrict][m], double R[restrict][n]) {
  for (int k = 0; k < n; k++) {
    double norm = 0;
    for (int i = 0; i < m; i++)
      norm += A[k][i] * A[k][i];
    R[k][k] = norm = sqrt(norm);
    for (int i = 0; i < m; i++)
      A[k][i] /= norm;
    for (int j = k + 1; j < n; j++) {
      double dot = 0;
      for (int i = 0; i < m; i++)
        dot += A[k][i] * A[j][i];
      R[k][j] = dot;
      for (int i = 0; i < m; i++)
        A[j][i] -= dot * A[k][i];
      if (j == COLUMN)
        A[j][0] += 1;
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203), m = n + 30;
  double *A = random_doubles(n * m), *R = ALLOC(double, n *n);
  factor(n, m, (void *)A, (void *)R);
  PRINT_HASH(A, n * m);
}
