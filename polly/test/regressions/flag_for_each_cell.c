// A one-bit variable for each cell has one layout, in vector and in scalar
// code.
#include "test.h"

KERNEL void kernel(int n, float *A, float *B, float *C) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n - 1; j++) {
      bool odd = false;
      for (int k = 0; k < n; k++)
        odd ^= A[i * n + k] > B[k * n + j];
      C[i * n + j] = C[i * n + j - 1] * 0.25f + C[(i - 1) * n + j + 1] * 0.25f +
                     (odd ? 1.5f : 2.5f);
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203);
  float *A = random_floats(n * n), *B = random_floats(n * n),
        *C = random_floats(n * n);
  kernel(opaque(n), A, B, C);
  PRINT_HASH(C, n * n);
}
