// Nests that are optimized by default, and that need no library.
#include "kernels.h"

CLONES void multiply(int n, ELEMENT *C, const ELEMENT *A, const ELEMENT *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      ELEMENT sum = 0;
      for (int k = 0; k < n; k++)
        sum += A[i * n + k] * B[k * n + j];
      C[i * n + j] = sum;
    }
}

void sum_columns(int n, ELEMENT *sums, const ELEMENT *A) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += A[i * n + j];
}
