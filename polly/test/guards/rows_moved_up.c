// One memmove takes all rows of an array up by one.
//
// SIZES: 1 2 7 37
// NEVER-RUNS: the model does not cut a descending move into rows
// EXPECT-RUNS: shape
#include "test.h"

KERNEL void scroll(int n, float *A, float *Sums) {
  for (int t = 0; t < n; t++) {
    memmove(A + n, A, (n - 1) * n * sizeof *A);
    for (int x = 0; x < n; x++)
      for (int y = 0; y < n; y++)
        Sums[t * n + x] += A[y * n + x];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  float *A = random_floats(n * n), *Sums = random_floats(n * n);
  scroll(n, A, Sums);
  PRINT_HASH(A, n * n);
  PRINT_HASH(Sums, n * n);
}
