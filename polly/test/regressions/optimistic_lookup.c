// A loop that first runs without the rare calls of complex products sees NaN
// where the program sees infinity. No address may be computed from that.
//
// SIZES: 0 1 2 37 203
#include "../test.h"
#include <complex.h>

KERNEL void weigh(int n, int m, float complex A[restrict][m],
                  float complex *restrict x, const float *restrict weights,
                  float *restrict sums) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < m; k++) {
      float r = crealf(A[i][k] * x[k]);
      sum += weights[(int)(7 / (1 + r * r))] / (1 + r * r);
    }
    sums[i] = sum;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203), m = n + 50;
  float *A = random_floats(2 * n * m), *x = random_floats(2 * m);
  float *weights = before_guard_page(8 * sizeof(float)),
        *sums = ALLOC(float, n);
  memcpy(weights, random_floats(8), 8 * sizeof(float));
  for (int i = 0; i < n * m; i += 1001) {
    A[2 * i] = INFINITY;
    A[2 * i + 1] = NAN;
  }
  weigh(n, m, (void *)A, (void *)x, weights, sums);
  PRINT_HASH(sums, n);
}
