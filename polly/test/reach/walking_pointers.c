// Pointers that step after a break or go on from the end of a row, and a loop
// that was unrolled by hand.
//
// SIZES: 1 2 3 4 37
#include "../test.h"

KERNEL void product(int n, const double *a, const double *B, double *c) {
  for (int rows = n; rows--;) {
    const double *b = B;
    double *to = c, factor = *a++;
    for (int j = n; j--;)
      *to++ = factor * *b++;
    for (int k = n; --k;) {
      to = c, factor = *a++;
      for (int j = n; j--;)
        *to++ += factor * *b++;
    }
    c = to;
  }
}

KERNEL void columns(int n, const double *x, const double *row, double *y) {
  for (int k = n;; x += n, row += n) {
    for (int j = 0; j < n; j++)
      y[j] += *x * row[j];
    if (!--k)
      break;
  }
}

KERNEL void unrolled(int n, const double *A, const double *x, double *y) {
  for (int i = 0; i < n; i++, A += n) {
    double s = 0;
    int j = n & 3;
    switch (j) {
    case 3:
      s += A[2] * x[2];
    case 2:
      s += A[1] * x[1];
    case 1:
      s += A[0] * x[0];
    case 0:
      break;
    }
    for (; j != n; j += 4)
      s += A[j] * x[j] + A[j + 1] * x[j + 1] + A[j + 2] * x[j + 2] + A[j + 3];
    y[i] = s;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *A = random_matrix(n, n), *B = random_matrix(n, n),
         *C = random_matrix(n, n);
  product(n, A, B, C);
  columns(n, A, C, B);
  unrolled(n, C, B, A);
  PRINT_HASH(A, n * n);
  PRINT_HASH(B, n * n);
  PRINT_HASH(C, n * n);
}
