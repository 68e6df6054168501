// Nests that follow each other through one matrix, with values between them.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast overlap
#include "../test.h"

KERNEL float layer(int n, int m, const float *scale, const float *bias,
                   float *X) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      X[i * m + j] *= scale[j];
  float floor = bias[0] / 4;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      X[i * m + j] += bias[i];
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      X[i * m + j] = X[i * m + j] > floor ? X[i * m + j] : floor;
  return floor;
}

// The second pass needs the row below, and the third what the first leaves.
KERNEL void smooth(int n, int m, const float *A, float *B, float *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      B[i * m + j] = A[i * m + j] / 2;
  for (int i = 1; i < n - 1; i++)
    for (int j = 0; j < m; j++)
      C[i * m + j] = B[(i - 1) * m + j] + B[(i + 1) * m + j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      B[i * m + j] -= C[i * m + j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), m = n + 2;
  float *X = random_floats((n + 1) * m), *Y = random_floats(n * m);
  float *Z = random_floats(n * m), *bias = random_floats(m);
  printf("%a\n", layer(n, m, bias, bias, X));
  PRINT_HASH(X, n * m);
  printf("%a\n", layer(n, m, bias, X, X));
  PRINT_HASH(X, n * m);
  smooth(n, m, X, Y, Z);
  PRINT_HASH(Y, n * m), PRINT_HASH(Z, n * m);
  smooth(n, m, X + m, X, Z);
  PRINT_HASH(X, n * m), PRINT_HASH(Z, n * m);
}
