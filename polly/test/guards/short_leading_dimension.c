// Leading dimensions shorter than a row, zero or negative: rows of the output
// share elements or run backwards.
#include "../test.h"

KERNEL void multiply(int n, const double *A, int lda, const double *B, int ldb,
                     double *C, int ldc) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * ldc + j] += A[i * lda + k] * B[k * ldb + j];
}

int main(void) {
  enum { N = 75, MIDDLE = N * (N + 4), COUNT = 2 * MIDDLE };
  static const int strides[] = {N + 3, N, N - 1, 1, 0, -1, -N};
  double *A = random_doubles(COUNT), *B = random_doubles(COUNT),
         *C = random_doubles(COUNT);
  for (size_t i = 0; i < sizeof strides / sizeof *strides; i++) {
    int n = opaque(N), ld = opaque(strides[i]);
    multiply(n, A + MIDDLE, ld, B + MIDDLE, n, C + MIDDLE, n);
    multiply(n, A + MIDDLE, n, B + MIDDLE, ld, C + MIDDLE, n);
    multiply(n, A + MIDDLE, n, B + MIDDLE, n, C + MIDDLE, ld);
    printf("stride %d: ", ld);
    PRINT_HASH(C, COUNT);
  }
}
