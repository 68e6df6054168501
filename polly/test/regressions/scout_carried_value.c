// A value that decides on events in the next row is loaded in a row without
// tests, just after a store to it. The scout took the old one.
//
// SIZES: 100
#include "../test.h"

static KERNEL void complain(int i, int j) { printf("%d %d\n", i, j); }

KERNEL void product(int n, int *levels, const double *A, double *C) {
  int before = 0;
  for (int i = 0; i < n; i++) {
    levels[0] = 9;
    int level = levels[i];
    for (int j = 0; j < i; j++) {
      if (level < before)
        complain(i, j);
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * A[j * n + k];
    }
    before = level;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 100), *levels = ALLOC(int, n);
  double *A = random_doubles(n * n), *C = random_doubles(n * n);
  product(n, levels, A, C);
  PRINT_HASH(C, n * n);
}
