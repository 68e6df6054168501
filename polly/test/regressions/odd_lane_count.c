// Values of 40 bits must not give a vector twelve lanes. An array of such
// vectors has gaps, which the second run of a complex sum did not expect.
//
// SIZES: 0 1 2 37 53
#include "../test.h"
#include <complex.h>

typedef _BitInt(40) Wide;

KERNEL void product(int n, float complex C[restrict][n],
                    float complex A[restrict][n], float complex B[restrict][n],
                    int *restrict w) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j] * (float)((Wide)w[k] * (Wide)w[j]);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 53), count = 2 * n * n;
  float *A = random_floats(count), *B = random_floats(count);
  float *C = random_floats(count);
  int *w = ALLOC(int, n);
  for (int i = 0; i < n; i++)
    w[i] = i + 1;
  for (int i = 0; i < count; i += 602) {
    B[i] = INFINITY;
    B[i + 1] = NAN;
  }
  product(n, (void *)C, (void *)A, (void *)B, w);
  for (int i = 0; i < count; i++)
    if (isnan(C[i]))
      C[i] = 7;
  PRINT_HASH(C, count);
}
