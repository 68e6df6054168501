// Rows i and 2 * i are the same only for the first row of a tile. The second
// run of a complex sum serves all rows, and must load both.
//
// SIZES: 0 1 2 37 83
#include "../test.h"
#include <complex.h>

enum { ROWS = 8 };

KERNEL void product(int n, int m, float complex C[restrict][n],
                    float complex A[restrict][m], float complex B[restrict][n],
                    float W[restrict][m + n]) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        C[i][j] += A[i][k] * B[k][j] * W[i][j + k] * W[2 * i][j + k];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 83), m = n + 1;
  float *A = random_floats(2 * ROWS * m), *B = random_floats(2 * m * n);
  float *C = random_floats(2 * ROWS * n);
  float *W = random_floats(2 * ROWS * (m + n));
  for (int j = 0; j < n; j += 3) {
    B[2 * j] = INFINITY;
    B[2 * j + 1] = NAN;
  }
  product(n, m, (void *)C, (void *)A, (void *)B, (void *)W);
  for (int i = 0; i < 2 * ROWS * n; i++)
    if (isnan(C[i]))
      C[i] = 7;
  PRINT_HASH(C, 2 * ROWS * n);
}
