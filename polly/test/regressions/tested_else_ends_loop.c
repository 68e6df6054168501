// The nest overwrites what it tests, and the other side of the test then ends
// the loop. The scout went on through the old values.
//
// SIZES: 100
#include "../test.h"

KERNEL void product(int *count, int n, const double *mask, double **A,
                    const double *B, double **C) {
  for (int i = 0; i < *count; i++)
    if (mask[i] > 0)
      for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++)
          C[i][j] -= A[i][k] * B[k * n + j];
    else
      *count = 0;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 100);
  double *B = ALLOC(double, n *n), **A = ALLOC(double *, 2 * n),
         **C = ALLOC(double *, 2 * n);
  for (int i = 0; i < n * n; i++)
    B[i] = 1;
  for (int shared = 0; shared < 2; shared++) {
    int count = 2 * n, length = shared ? n : count;
    double *mask = before_guard_page(length * sizeof *mask);
    for (int i = 0; i < length; i++)
      mask[i] = 1, A[i] = B, C[i] = shared ? mask : ALLOC(double, n);
    product(&count, n, mask, A, B, C);
    PRINT_HASH(C[0], n);
  }
}
