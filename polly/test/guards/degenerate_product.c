// Every mix of negative, zero, one and ordinary sizes. An array that is never
// touched is null.
#include "../test.h"

KERNEL void multiply(int m, int n, int p, const float *scale, const float *A,
                     const float *B, float *C) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      C[i * n + j] *= *scale;
      for (int k = 0; k < p; k++)
        C[i * n + j] += A[i * p + k] * B[k * n + j];
    }
}

static float *matrix_if(bool touched, int rows, int columns) {
  return touched ? random_floats((size_t)rows * columns) : NULL;
}

static void try_sizes(int m, int n, int p) {
  bool writes = m > 0 && n > 0, sums = writes && p > 0;
  float *scale = matrix_if(writes, 1, 1), *C = matrix_if(writes, m, n);
  float *A = matrix_if(sums, m, p), *B = matrix_if(sums, p, n);
  multiply(m, n, p, scale, A, B, C);
  printf("%d by %d by %d: ", m, n, p);
  PRINT_HASH(C, writes ? m * n : 0);
  free(scale);
  free(A);
  free(B);
  free(C);
}

int main(void) {
  static const int sizes[] = {INT32_MIN, -1, 0, 1, 2, 67, 259};
  enum { COUNT = sizeof sizes / sizeof *sizes };
  for (int i = 0; i < COUNT; i++)
    for (int j = 0; j < COUNT; j++)
      for (int k = 0; k < COUNT; k++)
        try_sizes(opaque(sizes[i]), opaque(sizes[j]), opaque(sizes[k]));
}
