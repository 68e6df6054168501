// A naive matrix product. Prints a hash of every bit of the result.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Kept out of line so that it sees what a library function would: run-time
// sizes, and pointers that may overlap.
__attribute__((noinline)) void matmul(int n, double *C, const double *A,
                                      const double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}

static double *random_matrix(int n) {
  double *matrix = malloc(sizeof(double) * n * n);
  if (!matrix) {
    perror("matmul");
    exit(1);
  }
  for (int i = 0; i < n * n; i++)
    matrix[i] = (double)rand() / RAND_MAX - 0.5;
  return matrix;
}

static uint64_t hash_bits(int n, const double *matrix) {
  uint64_t hash = 0;
  for (int i = 0; i < n * n; i++) {
    uint64_t bits;
    memcpy(&bits, &matrix[i], sizeof bits);
    hash = (hash ^ bits) * 0x100000001b3;
    hash ^= hash >> 32;
  }
  return hash;
}

int main(void) {
  const int n = 1500;
  double *A = random_matrix(n), *B = random_matrix(n), *C = random_matrix(n);
  matmul(n, C, A, B);
  printf("%016" PRIx64 "\n", hash_bits(n, C));
  free(A);
  free(B);
  free(C);
  return 0;
}
